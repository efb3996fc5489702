import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, Named, i, product, total

Array = np.typing.NDArray[np.float64]


def solve(
    k: sp.Symbol, n: sp.Symbol, n_j: sp.IndexedBase, alpha: sp.IndexedBase, j: sp.Symbol
) -> dict[str, object]:
    chance, exponent, multiplier = sp.symbols("chance exponent multiplier", positive=True)

    def over_classes(body: sp.Expr) -> sp.Expr:
        return total(body, k).subs(total(n_j[i], k), n)

    def normaliser(parameter: sp.Expr) -> sp.Expr:
        return product(sp.gamma(parameter), k) / sp.gamma(over_classes(parameter))

    def peak(power: sp.Expr) -> sp.Expr:
        """Of the product of each chance to its j-th power, where the chances add up to 1."""
        lagrangian = exponent * sp.log(chance) - multiplier * chance
        (best,) = sp.solve(lagrangian.diff(chance), chance)
        weight = (best * multiplier).subs(exponent, power)
        return weight / over_classes(weight.subs(j, i))

    likelihood = chance ** n_j[i]
    posterior = sp.powsimp(chance ** (alpha[i] - 1) * likelihood)
    parameter = posterior.exp + 1
    marginal = normaliser(parameter) / normaliser(alpha[i])

    def averaged(first_class: int) -> sp.Expr:
        """The chance that this many draws all land in the first of two classes."""
        two_classes = marginal.subs({k: 2, n: first_class}).doit()
        return two_classes.subs({n_j[1]: first_class, n_j[2]: 0, alpha[1]: 2, alpha[2]: 3})

    factorises = {
        "marginal": averaged(2) == averaged(1) ** 2,
        "given-pi": likelihood.subs(n_j[i], 2) == likelihood.subs(n_j[i], 1) ** 2,
    }
    return {
        "independence": next((sense for sense, holds in factorises.items() if holds), "none"),
        "posterior": Named("Dirichlet", parameter.subs(i, j)),
        "marginal": marginal,
        "map": peak(posterior.exp.subs(i, j)),
        "mle": peak(likelihood.exp.subs(i, j)),
    }


def check(key: Key, rng: np.random.Generator) -> None:
    alpha, counts = np.array([1.5, 2.0, 3.5]), np.array([2, 1, 3])
    data = {"alpha": alpha, "n_j": counts, "n": counts.sum(), "k": 3}
    priors = rng.dirichlet(alpha, 50_000)
    likelihoods = np.prod(priors**counts, axis=1)
    key.is_mean_of("marginal", likelihoods, j=1, **data)

    laws = [key.value("posterior", j=j, **data) for j in (1, 2, 3)]
    posterior = scipy.stats.dirichlet([parameters[0] for _, parameters in laws])
    ratios = posterior.pdf(priors[:9].T) / scipy.stats.dirichlet.pdf(priors[:9].T, alpha)
    ratios /= likelihoods[:9]
    is_proportional = laws[0][0] == "Dirichlet" and np.allclose(ratios, ratios[0])
    key.holds("posterior", is_proportional, "it is proportional to prior times likelihood")

    for part, prior in (("map", alpha), ("mle", np.ones(3))):

        def loss(scores: Array, prior: Array = prior) -> float:
            chances = scipy.special.softmax(scores)
            return float(-counts @ np.log(chances) - scipy.stats.dirichlet.logpdf(chances, prior))

        best = scipy.special.softmax(scipy.optimize.minimize(loss, np.zeros(3)).x)
        for j, chance in enumerate(best, 1):
            key.equals(part, chance, tolerance=1e-4, j=j, **data)

    def related(chances: Array) -> bool:
        first, second = rng.random((2, len(chances))) < chances
        return bool(abs(np.corrcoef(first, second)[0, 1]) > 6 / np.sqrt(len(chances)))

    given_pi = "none" if related(np.full(50_000, priors[0, 2])) else "given-pi"
    key.equals("independence", given_pi if related(priors[:, 2]) else "marginal")

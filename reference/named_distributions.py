import scipy
import sympy as sp

from grader.solving import Key, expectation


def solve(
    x: sp.Symbol,
    n: sp.Symbol,
    p: sp.Symbol,
    lam: sp.Symbol,
    a: sp.Symbol,
    b: sp.Symbol,
    mu: sp.Symbol,
    sigma: sp.Symbol,
) -> dict[str, object]:
    k = sp.Symbol("k", integer=True, nonnegative=True)
    z, wait = sp.symbols("z wait", real=True)

    def sequence(successes: sp.Expr, trials: sp.Expr) -> sp.Expr:
        return p**successes * (1 - p) ** (trials - successes)

    def normalised(weight: sp.Expr, support: tuple[sp.Symbol, object, object]) -> sp.Expr:
        return weight / expectation(sp.S.One, weight, support)

    counts, interval, line = (k, 0, sp.oo), (x, a, b), (z, -sp.oo, sp.oo)
    poisson = normalised(lam**k / sp.factorial(k), counts)
    uniform = normalised(sp.S.One, interval)
    standard = normalised(sp.exp(-(z**2) / 2), line)
    # After a failure the wait starts afresh.
    (geometric_mean,) = sp.solve(1 + sequence(0, 1) * wait - wait, wait)
    return {
        "bernoulli-pmf": sequence(x, 1),
        "bernoulli-mean": expectation(k, sequence(k, 1), (k, 0, 1)),
        "binomial-pmf": sp.binomial(n, x) * sequence(x, n),
        "binomial-mean": lambda one_trial: n * one_trial,
        "geometric-pmf": sequence(1, x),
        "geometric-mean": geometric_mean,
        "poisson-pmf": poisson.subs(k, x),
        "poisson-mean": expectation(k, poisson, counts),
        "uniform-density": 1 / sp.expand(1 / uniform),
        "uniform-mean": expectation(x, uniform, interval),
        "normal-density": standard.subs(z, (x - mu) / sigma) / sigma,
        "normal-mean": mu + sigma * expectation(z, standard, line),
    }


def check(key: Key) -> None:
    point = {"n": 7, "p": 0.3, "lam": 2.5, "a": -1, "b": 4, "mu": 1.5, "sigma": 0.8}
    discrete = {
        "bernoulli": (scipy.stats.bernoulli(0.3), (0, 1)),
        "binomial": (scipy.stats.binom(7, 0.3), (0, 2, 7)),
        "geometric": (scipy.stats.geom(0.3), (1, 4)),
        "poisson": (scipy.stats.poisson(2.5), (0, 4)),
    }
    for name, (law, values) in discrete.items():
        key.equals(f"{name}-mean", law.mean(), **point)
        for x in values:
            key.equals(f"{name}-pmf", law.pmf(x), x=x, **point)
    continuous = {"uniform": scipy.stats.uniform(-1, 5), "normal": scipy.stats.norm(1.5, 0.8)}
    for name, law in continuous.items():
        key.equals(f"{name}-mean", law.mean(), **point)
        for at in (-0.5, 2.0):
            key.equals(f"{name}-density", law.pdf(at), x=at, **point)

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, argmax, i, log_likelihood, maximiser, total
from grader.solving.estimators import accuracy, closes_in, normal_moments


def solve(n: sp.Symbol, x: sp.IndexedBase, mu: sp.Symbol, sigma: sp.Symbol) -> dict[str, object]:
    variance, squares = sp.symbols("variance squares", positive=True)
    fit = log_likelihood(1 / sp.sqrt(2 * sp.pi * variance), n) - squares / (2 * variance)
    sum_of_squares = total(sp.expand((x[i] - mu) ** 2), n)
    best_mean = maximiser(fit.subs(squares, sum_of_squares), mu)
    best_variance = maximiser(fit, variance)
    estimator = best_variance.subs(squares, sum_of_squares.subs(mu, best_mean))
    found = accuracy(estimator, sigma**2, x, normal_moments(mu, sigma))
    j = sp.Symbol("j", integer=True)
    return {
        "mean-mle": best_mean,
        "variance-mle": lambda mean: best_variance.subs(
            squares, sp.Sum((x[j] - mean) ** 2, (j, 1, n))
        ),
        "bias": found.bias,
        "variance": found.variance,
        "consistent": found.vanishes(n),
        "log_likelihood": fit.subs({squares: sum_of_squares, variance: sigma**2}),
        "expectation": sp.factor(found.bias + sigma**2),
        "mean_squared_error": found.mean_squared_error,
    }


def check(key: Key, rng: np.random.Generator) -> None:
    x = rng.normal(5, 2, 9)
    mean = argmax(lambda mu: scipy.stats.norm.logpdf(x, mu).sum(), -20, 20)
    variance = argmax(lambda v: scipy.stats.norm.logpdf(x, mean, np.sqrt(v)).sum(), 0.01, 50)
    key.equals("mean-mle", mean, x=x)
    key.equals("variance-mle", variance, x=x)
    estimates = rng.normal(5, 2, (100_000, 4)).var(axis=1)
    key.is_mean_of("bias", estimates - 4, n=4, mu=5, sigma=2)
    key.is_mean_of("variance", (estimates - estimates.mean()) ** 2, n=4, mu=5, sigma=2)
    key.equals("consistent", closes_in(lambda n: rng.normal(5, 2, (200, n)).var(axis=1), 4))

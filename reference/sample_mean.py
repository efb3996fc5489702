import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, Named, i, mean, sample_expectation, sample_variance


def solve(n: sp.Symbol, mu: sp.Symbol, sigma: sp.Symbol) -> dict[str, object]:
    x, moment = sp.IndexedBase("x"), {1: mu, 2: mu**2 + sigma**2}.__getitem__
    centre = sample_expectation(mean(x[i], n), x, moment)
    variance = sample_variance(mean(x[i], n), x, moment)
    return {"limit": sp.limit(centre, n, sp.oo), "approximation": Named("Normal", centre, variance)}


def check(key: Key, rng: np.random.Generator) -> None:
    law, n = scipy.stats.uniform(1, 5), 30
    point = {"mu": law.mean(), "sigma": law.std(), "n": n}
    draws = law.rvs((40_000, n), random_state=rng)
    key.is_mean_of("limit", draws.ravel(), **point)
    means = draws.mean(axis=1)
    key.equals("approximation", ("Normal", [means.mean(), means.var()]), tolerance=0.045, **point)

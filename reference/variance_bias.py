import numpy as np
import sympy as sp

from grader.solving import Forms, Key, i, mean, sample_expectation


def solve(n: sp.Symbol, x: sp.IndexedBase, mu: sp.Symbol, sigma: sp.Symbol) -> dict[str, object]:
    xbar = sp.Symbol("xbar", real=True)
    square = (x[i] - xbar) ** 2
    split = mean(square.expand(), n).expand()
    collected = split.subs(sp.Sum(x[i], (i, 1, n)), n * xbar)
    moments = [1, mu, mu**2 + sigma**2]
    expected = sample_expectation(collected.subs(xbar, mean(x[i], n)), x, moments.__getitem__)
    return {
        "working": Forms(sp.Sum(square, (i, 1, n)) / n, split, collected),
        "expectation": expected,
        "unbiased": sp.expand(expected - sigma**2) == 0,
    }


def check(key: Key, rng: np.random.Generator) -> None:
    samples = rng.normal(3, 2, (100_000, 4))
    estimates = samples.var(axis=1)
    key.equals("working", estimates[0], x=samples[0])
    key.is_mean_of("expectation", estimates, n=4, mu=3, sigma=2)
    key.equals("unbiased", abs(estimates.mean() - 2**2) < 0.1)

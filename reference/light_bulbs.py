import numpy as np
import sympy as sp

from grader.solving import Key, i, sample_expectation, total


def solve(n: sp.Symbol, x: sp.IndexedBase) -> dict[str, object]:
    mu, variance = sp.symbols("mu variance", positive=True)
    moments = {1: mu, 2: variance + mu**2}

    def divisor(statistic: sp.Expr, target: sp.Symbol) -> sp.Expr:
        """What makes the statistic unbiased for the target."""
        return sp.cancel(sample_expectation(statistic, x, moments.__getitem__) / target)

    mean = total(x[i], n) / divisor(total(x[i], n), mu)
    squares = total(x[i] ** 2, n) - n * mean**2
    return {"mean": mean, "variance": squares / divisor(squares, variance)}


def check(key: Key, rng: np.random.Generator) -> None:
    for size in (2, 9):
        x = rng.normal(1000, 120, size)
        key.equals("mean", x.mean(), x=x)
        key.equals("variance", x.var(ddof=1), x=x)

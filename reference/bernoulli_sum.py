import numpy as np
import scipy
import sympy as sp

from grader.solving import Key


def solve(p: sp.Symbol) -> dict[str, object]:
    x, y = sp.symbols("x y")
    pmf = {0: 1 - p, 1: p}

    def expected(body: sp.Expr) -> sp.Expr:
        return sp.expand(sum(body.subs({x: a, y: b}) * pmf[a] * pmf[b] for a in pmf for b in pmf))

    mean = expected(x + y)
    return {
        "mean": mean,
        "variance": expected((x + y - mean) ** 2),
        "covariance": expected((x - expected(x)) * (y - expected(y))),
        "second_moment": expected((x + y) ** 2),
    }


def check(key: Key, rng: np.random.Generator) -> None:
    key.equals("mean", scipy.stats.binom.mean(2, 0.3), p=0.3)
    key.equals("variance", scipy.stats.binom.var(2, 0.3), p=0.3)
    x, y = rng.binomial(1, 0.3, (2, 100_000))
    key.is_mean_of("covariance", (x - x.mean()) * (y - y.mean()), p=0.3)

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, expectation, i


def solve(
    top: sp.Rational, n: sp.Symbol, x: sp.Symbol, f: sp.Function, g: sp.Function
) -> dict[str, object]:
    return {
        "spacing": top / n,
        "discrete": expectation(i * top / n, 1 / (n + 1), (i, 0, n)),
        "continuous": expectation(x, 1 / top, (x, 0, top)),
        "formula": sp.Integral(g(x) * f(x), (x, -sp.oo, sp.oo)),
    }


def check(key: Key, rng: np.random.Generator, top: float) -> None:
    luck = rng.random(200_000)
    key.is_mean_of("discrete", luck < rng.choice(np.linspace(0, top, 4), luck.size), n=3)
    key.is_mean_of("continuous", luck < rng.uniform(0, top, luck.size))
    given_x, x = scipy.special.expit, rng.normal(1, 2, luck.size)
    key.is_mean_of("formula", luck < given_x(x), f=scipy.stats.norm(1, 2).pdf, g=given_x)

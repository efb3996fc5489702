import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, i, log_likelihood


def solve(
    n: sp.Symbol, x: sp.IndexedBase, y: sp.IndexedBase, w: sp.Symbol, b: sp.Symbol
) -> dict[str, object]:
    # The logistic curve has 1 - f(s) = f(-s), so one formula serves both labels.
    chance = 1 / (1 + sp.exp(-y[i] * (w * x[i] + b), evaluate=False))
    return {"loss": -log_likelihood(chance, n)}


def check(key: Key, rng: np.random.Generator) -> None:
    x, y = rng.normal(size=9), rng.choice([-1, 1], 9)
    for w, b in ((0.7, -0.4), (-2, 1.5)):
        chances = scipy.stats.bernoulli.logpmf(y == 1, scipy.special.expit(w * x + b))
        key.equals("loss", -chances.sum(), x=x, y=y, w=w, b=b)

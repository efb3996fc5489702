import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, argmax, i, maximiser, total


def solve(n: sp.Symbol, x: sp.IndexedBase, q: sp.Symbol) -> dict[str, object]:
    chance = q ** x[i] * (1 - q) ** (1 - x[i])
    log_chance = sp.expand_log(sp.log(chance), force=True)
    return {
        "risk": -sp.Sum(log_chance, (i, 1, n)) / n,
        "estimator": maximiser(total(sp.expand(log_chance), n), q),
    }


def check(key: Key, rng: np.random.Generator) -> None:
    x = rng.permutation([1] * 4 + [0] * 7)

    def risk(q: float) -> float:
        return float(-scipy.stats.bernoulli.logpmf(x, q).mean())

    for q in (0.2, 0.65):
        key.equals("risk", risk(q), x=x, q=q)
    key.equals("estimator", argmax(lambda q: -risk(q), 0.01, 0.99), x=x)

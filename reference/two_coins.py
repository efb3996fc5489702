import numpy as np
import scipy
import sympy as sp

from grader.solving import Key


def solve(flips: sp.Integer, heads: sp.Rational) -> dict[str, object]:
    z = sp.Symbol("z")
    # In the generating function, the coefficient of z^k is the chance of k heads.
    terms = sp.Poly((1 - heads + heads * z) ** flips, z).terms()
    pmf = {count: chance for (count,), chance in sorted(terms)}
    return {
        "support": set(pmf),
        "pmf": list(pmf.values()),
        "positive_values": set(pmf) - {0},
        "equal_chances": [sp.Rational(1, len(pmf))] * len(pmf),
    }


def check(key: Key, flips: int, heads: float) -> None:
    values = np.arange(-1, flips + 3)
    chances = scipy.stats.binom.pmf(values, flips, heads)
    key.equals("support", set(values[chances > 0]))
    key.equals("pmf", chances[chances > 0])

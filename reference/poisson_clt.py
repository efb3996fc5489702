from statistics import NormalDist

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, Phiinv, ceiling


def solve(
    share: sp.Rational, chance: sp.Rational, rate: sp.Rational, lam: sp.Symbol
) -> dict[str, object]:
    def needed(z: sp.Expr) -> sp.Expr:
        """The n at which z deviations of the mean, each sqrt(lam/n), span the gap allowed."""
        return lam * (z / (share * lam)) ** 2

    def size(bound: sp.Expr) -> sp.Expr:
        return ceiling(bound.subs(lam, rate))

    level = 1 - (1 - chance) / 2
    z = f"{NormalDist().inv_cdf(float(level)):.2f}"
    bound, from_table = needed(Phiinv(level)), size(needed(sp.Rational(z)))
    return {
        "z": z,
        "quantile": Phiinv(level),
        "bound": bound,
        "sample-size": size,
        "from-table": from_table,
        # Known mistakes
        "one-sided": needed(Phiinv(chance)),
        "one-sided-size": size(needed(Phiinv(chance))),
        "rounded-down": min(size(bound), from_table) - 1,
    }


def check(key: Key, share: float, chance: float, rate: float) -> None:
    def coverage(n: float, lam: float) -> float:
        deviation = scipy.stats.poisson.std(lam) / np.sqrt(n)
        return float(1 - 2 * scipy.stats.norm.sf(share * lam, scale=deviation))

    enough = scipy.optimize.brentq(lambda n: coverage(n, 0.7) - chance, 1e-3, 1e7)
    key.equals("bound", enough, lam=0.7)
    size = key.value("sample-size")
    is_least = coverage(size - 1, rate) < chance <= coverage(size, rate)
    key.holds("sample-size", is_least, "it is the first size that reaches the chance")

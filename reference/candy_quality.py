from itertools import accumulate

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key


def solve(qualities: list[sp.Integer], weights: list[sp.Integer]) -> dict[str, object]:
    pmf = sp.Matrix(weights) / sum(weights)

    def mean(cdf: sp.Matrix) -> sp.Expr:
        return (cdf - sp.Matrix([0, *cdf[:-1]])).dot(qualities)

    cdf = sp.Matrix(list(accumulate(pmf)))
    return {
        "cdf": cdf,
        "mean": mean,
        "total": sum(weights),
        "lowest": min(qualities),
        "highest": max(qualities),
        "pmf": pmf,
        "below": cdf - pmf,
        "running": list(accumulate(weights)),
        "unweighted": sum(qualities) / len(qualities),
        "by-rank": pmf.dot(list(range(1, len(pmf) + 1))),
    }


def check(key: Key, qualities: list[int], weights: list[int]) -> None:
    jar = np.repeat(qualities, weights)
    key.equals("cdf", scipy.stats.ecdf(jar).cdf.evaluate(qualities))
    key.equals("mean", jar.mean())

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key


def solve(weights: list[list[sp.Integer]]) -> dict[str, object]:
    total = sum(map(sum, weights))
    joint = sp.Matrix(weights) / total
    return {
        "marginal-x": sp.ones(1, joint.rows) * joint,
        "marginal-y": joint * sp.ones(joint.cols, 1),
        "total": total,
        "rows": joint.rows,
        "columns": joint.cols,
    }


def check(key: Key, weights: list[list[int]]) -> None:
    of_y, of_x = scipy.stats.contingency.margins(np.divide(weights, np.sum(weights)))
    key.equals("marginal-x", of_x.ravel())
    key.equals("marginal-y", of_y.ravel())

import numpy as np
import sympy as sp

from grader.solving import Key, balance_equations, stationary, unknowns


def solve(rows: list[list[sp.Rational]], start: sp.Integer) -> dict[str, object]:
    chain, here = sp.Matrix(rows), start - 1
    if any(sum(row) != 1 for row in rows):
        raise ValueError("each row must add up to 1")
    states = list(range(1, chain.rows + 1))
    chances = unknowns("pi", states)
    return {
        "states": states,
        "size": chain.rows,
        "two-step": (chain * chain)[here, here],
        "balance-equations": balance_equations(chain, chances),
        "stationary": lambda solution: solution,
        # Known mistakes
        "staying": chain[here, here] ** 2,
        "in-the-limit": stationary(chain)[here],
        "by-rows": balance_equations(chain.T, chances),
        "uniform": [sp.Rational(1, chain.rows)] * chain.rows,
    }


def check(key: Key, rng: np.random.Generator, rows: list[list[float]], start: int) -> None:
    chain, walkers = np.array(rows), np.full(100_000, start - 1)
    for _ in range(2):
        walkers = (rng.random((len(walkers), 1)) > chain.cumsum(axis=1)[walkers]).sum(axis=1)
    key.is_mean_of("two-step", walkers == start - 1)
    # Pausing half of the time changes no stationary chance, and ends any periodicity.
    limit = np.linalg.matrix_power((chain + np.eye(len(chain))) / 2, 2000)[0]
    key.equals("balance-equations", limit)
    key.equals("stationary", limit)

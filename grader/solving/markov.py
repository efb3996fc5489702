"""Markov chains. A transition matrix has one row for each state that a step starts from."""

from collections.abc import Iterable, Mapping, Sequence

import sympy as sp


def unknowns(letter: str, states: Iterable[object]) -> list[sp.Symbol]:
    """The names that a spec declares with `letter: {each: states}`."""
    return [sp.Symbol(f"{letter}_{state}", real=True) for state in states]


def first_step_equations(
    matrix: sp.Matrix,
    names: Sequence[sp.Symbol],
    stops: Mapping[int, object],
    reward: sp.Matrix | None = None,
) -> list[sp.Eq]:
    """For the expected total of `reward[from, to]` until the chain stops: by default, its steps.

    `stops` gives the position of each state at which it stops, and the unknown's value there.
    A reward of zeros, with stops worth 0 and 1, gives the chance of stopping at one of them.
    """
    equations = []
    for row, name in enumerate(names):
        gain = 1 if reward is None else matrix[row, :].dot(reward[row, :])
        value = stops[row] if row in stops else gain + matrix[row, :].dot(names)
        equations.append(sp.Eq(name, value, evaluate=False))
    return equations


def balance_equations(matrix: sp.Matrix, names: Sequence[sp.Symbol]) -> list[sp.Eq]:
    """One for each state, then the one that makes the chances add up to 1."""
    sides = [(name, matrix[:, column].dot(names)) for column, name in enumerate(names)]
    return [sp.Eq(left, right, evaluate=False) for left, right in (*sides, (sum(names), 1))]


def solution_of(equations: Sequence[sp.Eq], names: Sequence[sp.Symbol]) -> list[sp.Expr]:
    """The only solution of a linear system, in the order of `names`."""
    solutions = list(sp.linsolve([equation.lhs - equation.rhs for equation in equations], *names))
    if not solutions or solutions[0].has(*names):
        raise ValueError("these equations do not have exactly one solution")
    return list(solutions[0])


def stationary(matrix: sp.Matrix) -> list[sp.Expr]:
    names = [sp.Dummy() for _ in range(matrix.rows)]
    # The first balance equation follows from the others.
    return solution_of(balance_equations(matrix, names)[1:], names)

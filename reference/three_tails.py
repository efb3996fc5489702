import numpy as np
import sympy as sp

from grader.solving import Key, first_step_equations, unknowns


def solve(run: sp.Integer, heads: sp.Rational) -> dict[str, object]:
    states = ["S", "H", *("T" * length for length in range(1, run + 1))]
    size, head, last = len(states), states.index("H"), len(states) - 1
    chain = sp.zeros(size)
    chain[last, last] = 1
    for row, state in enumerate(states[:last]):
        chain[row, head] = heads
        chain[row, states.index("T" * (state.count("T") + 1))] = 1 - heads

    flips, counted, stop = unknowns("D", states), unknowns("gamma", states), {last: 0}
    into_head = sp.Matrix(size, size, lambda _, to: int(to == head))

    back_to_start, never_stopping = chain.copy(), chain.copy()
    for row in range(head + 1, last):
        back_to_start[row, 0], back_to_start[row, head] = heads, 0
    never_stopping[last, head], never_stopping[last, last] = heads, 1 - heads
    return {
        "states": states,
        "last": states[last],
        "matrix": chain,
        "step-equations": lambda matrix: first_step_equations(matrix, flips, stop),
        "expected-steps": lambda solution: solution[0],
        "head-equations": lambda matrix: first_step_equations(matrix, counted, stop, into_head),
        "expected-heads": lambda solution: solution[0],
        # Known mistakes
        "transposed": chain.T,
        "back-to-start": back_to_start,
        "never-stopping": never_stopping,
        "uncounted-flip": first_step_equations(chain, flips, stop, sp.zeros(size)),
        "every-flip": first_step_equations(chain, counted, stop),
        "on-arrival": first_step_equations(chain, counted, stop, into_head.T),
    }


def check(key: Key, rng: np.random.Generator, run: int, heads: float) -> None:
    # Flip coins from every state at once, knowing only the length of its run of tails.
    tails = np.tile([0, 0, *range(1, run + 1)], (4000, 1))
    once = np.where((rng.random(tails.shape) < heads) & (tails < run), -1, tails) + 1
    key.is_mean_of("matrix", np.eye(run + 2)[np.minimum(once, run) + 1])
    flips, seen = np.zeros((2, *tails.shape))
    going = np.flatnonzero(tails < run)
    while going.size:
        is_head = rng.random(going.size) < heads
        flips.flat[going] += 1
        seen.flat[going] += is_head
        tails.flat[going] = np.where(is_head, 0, tails.flat[going] + 1)
        going = going[tails.flat[going] < run]
    key.is_mean_of("step-equations", flips)
    key.is_mean_of("expected-steps", flips[:, 0])
    key.is_mean_of("head-equations", seen)
    key.is_mean_of("expected-heads", seen[:, 0])

"""Check for the code part of `perceptron`: the vector must separate the points."""

import numpy as np

from grader.kinds.code.checking import Array, Student, Wrong, as_numbers

MARGIN = 0.1
RADIUS = 1.0


def check_train(train: Student) -> float:
    for size in (12, 40, 40, 60, 60, 100, 100, 100):
        X, y = separable_points(size, train.rng)
        w = as_numbers(train(X, y), (2,), "the weight vector")
        with np.errstate(all="ignore"):
            mistakes = int(np.sum(~(y * (X @ w) > 0)))
        if mistakes:
            raise Wrong(
                "not_separating",
                f"Your vector leaves {mistakes} of {size} separable points with a signed score "
                "of 0 or less. Keep cycling until a whole pass makes no update.",
            )
    return 1.0


def separable_points(size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Most lie far off to one side of the true direction, so that averaging them misleads."""
    across = rng.uniform(0.4, 0.7, size) * RADIUS
    along = rng.uniform(0.3, 0.7, size) * RADIUS
    # The two points that pin the direction down come first, where one pass cannot settle them.
    along[:2], across[:2] = MARGIN, (-0.9 * RADIUS, 0.9 * RADIUS)
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    y = rng.permutation(np.resize([1.0, -1.0], size))
    order = np.r_[2, 0, 3:size, 1]
    return y[:, None] * np.c_[along, across][order] @ turn, y

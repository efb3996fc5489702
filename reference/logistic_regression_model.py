"""Model code for `logistic-regression`, then wrong code that the check must catch."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def fit(X: Array, y: Array) -> tuple[Array, float]:
    # Gradient descent on the mean loss. The column of ones carries the offset.
    signed = y[:, None] * np.c_[X, np.ones(len(y))]
    weights = np.zeros(signed.shape[1])
    for _ in range(1000):
        weights += signed.T @ (1 / (1 + np.exp(signed @ weights))) / len(y)
    return weights[:-1], weights[-1]


def wrong_fit_no_offset(X: Array, y: Array) -> tuple[Array, float]:
    return fit(X, y)[0], 0.0


def wrong_fit_sign(X: Array, y: Array) -> tuple[Array, float]:
    return fit(X, -y)


def wrong_fit_least_squares(X: Array, y: Array) -> tuple[Array, float]:
    weights = np.linalg.pinv(np.c_[X, np.ones(len(y))]) @ y
    return weights[:-1], weights[-1]


def wrong_fit_constant(X: Array, y: Array) -> tuple[Array, float]:
    return np.zeros(X.shape[1]), 0.0

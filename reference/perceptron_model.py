"""Model code for `perceptron`, then wrong code that the check must catch."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def train(X: Array, y: Array) -> Array:
    w = np.zeros(X.shape[1])
    updated = True
    while updated:
        updated = False
        for point, label in zip(X, y, strict=True):
            if label * (point @ w) <= 0:
                w += label * point
                updated = True
    return w


def wrong_train_one_pass(X: Array, y: Array) -> Array:
    w = np.zeros(X.shape[1])
    for signed in y[:, None] * X:
        w += signed * (signed @ w <= 0)
    return w


def wrong_train_never_starts(X: Array, y: Array) -> Array:
    return np.zeros(X.shape[1])  # What updating on a score below 0, not at most 0, gives.


def wrong_train_class_means(X: Array, y: Array) -> Array:
    return y @ X


def wrong_train_constant(X: Array, y: Array) -> Array:
    return np.array([1.0, 0.0])

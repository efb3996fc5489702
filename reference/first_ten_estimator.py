import numpy as np
import sympy as sp

from grader.solving import Key, i, mean
from grader.solving.estimators import accuracy, closes_in, moments, t


def solve(n: sp.Symbol, p: sp.Symbol, used: sp.Integer) -> dict[str, object]:
    x = sp.IndexedBase("x")
    found = accuracy(mean(x[i], used), p, x, moments(1 - p + p * sp.exp(t)))
    return {
        "bias": found.bias,
        "variance": p * (1 - p) * sp.cancel(found.variance / (p * (1 - p))),
        "consistent": found.vanishes(n),
    }


def check(key: Key, rng: np.random.Generator, used: int) -> None:
    def estimates(n: int, trials: int = 200) -> np.typing.NDArray[np.float64]:
        return np.asarray((rng.random((trials, n)) < 0.3)[:, :used].mean(axis=1))

    many = estimates(used + 5, 40_000)
    key.is_mean_of("bias", many - 0.3, n=used + 5, p=0.3)
    key.is_mean_of("variance", (many - many.mean()) ** 2, n=used + 5, p=0.3)
    key.equals("consistent", closes_in(estimates, 0.3))

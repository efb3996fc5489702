import numpy as np
import sympy as sp

from grader.solving import Key


def solve(mu: sp.Symbol, sigma: sp.Symbol, a: sp.Symbol, b: sp.Symbol) -> dict[str, object]:
    z = sp.Symbol("z")
    x = mu + sigma * z

    def expected(quadratic: sp.Expr) -> sp.Expr:
        """The standardised variable has mean 0 and mean square 1."""
        return sp.expand(quadratic).subs(z**2, 1).subs(z, 0)

    mean = expected(a * x + b)
    return {
        "affine-mean": mean,
        "affine-variance": expected((a * x + b - mean) ** 2),
        "second-moment": expected(x**2),
    }


def check(key: Key, rng: np.random.Generator) -> None:
    x, a, b = rng.gamma(2, size=50), -1.5, 0.7  # X is one of these values, picked at random.
    point = {"mu": x.mean(), "sigma": x.std(), "a": a, "b": b}
    key.equals("affine-mean", np.mean(a * x + b), **point)
    key.equals("affine-variance", np.var(a * x + b), **point)
    key.equals("second-moment", np.mean(x**2), **point)

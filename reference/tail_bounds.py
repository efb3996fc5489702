import sympy as sp


def solve(n: sp.Integer, p: sp.Rational, threshold: sp.Integer) -> dict[str, object]:
    return {"markov": n * p / threshold, "why-markov": "nonnegative"}

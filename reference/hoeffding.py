import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, maximiser


def solve(
    n: sp.Symbol, a: sp.Symbol, b: sp.Symbol, epsilon: sp.Symbol, delta: sp.Symbol
) -> dict[str, object]:
    s, width = sp.symbols("s width", positive=True)
    # Hoeffding's lemma bounds the log generating function of each centred term X/n.
    exponent = s * epsilon - n * (s / n) ** 2 * width**2 / 8
    rate = exponent.subs(s, maximiser(exponent, s)).subs(width, b - a)

    def sample_size(bound: sp.Expr) -> sp.Expr:
        """The bound falls by the same factor with each draw."""
        start = bound.subs(n, 0)
        return sp.log(start / delta) / sp.expand_log(sp.log(start / bound.subs(n, 1)), force=True)

    return {"bound": 2 * sp.exp(-rate), "sample-size": sample_size}


def check(key: Key) -> None:
    # The worst case is a fair coin on the two ends. For a small gap, Chernoff's method on its
    # exact generating function gives the same bound.
    a, b, epsilon, delta = -1.0, 4.0, 0.05, 0.03
    share = 0.5 + epsilon / (b - a)
    rate = scipy.stats.entropy([share, 1 - share], [0.5, 0.5])
    setting = {"a": a, "b": b, "epsilon": epsilon}
    for n in (2000, 15000):
        key.at_least("bound", 2 * scipy.stats.binom.sf(n * share - 1, n, 0.5), n=n, **setting)
        key.equals("bound", 2 * np.exp(-n * rate), tolerance=1e-3, n=n, **setting)
    size = scipy.optimize.brentq(lambda n: 2 * np.exp(-n * rate) - delta, 1, 1e6)
    key.equals("sample-size", size, tolerance=1e-3, delta=delta, **setting)

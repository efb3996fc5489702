import numpy as np
import scipy
import sympy as sp

from grader.solving import Key


def solve(cards: sp.Integer, kings: sp.Integer) -> dict[str, object]:
    def king_after(drawn_kings: int) -> sp.Expr:
        return (kings - drawn_kings) / (cards - drawn_kings)

    return {
        "first": king_after(0),
        "second-given-first": king_after(1),
        "both": lambda first, second: first * second,
    }


def check(key: Key, cards: int, kings: int) -> None:
    first, second = np.array(np.nonzero(~np.eye(cards, dtype=bool))) < kings
    key.equals("first", first.mean())
    key.equals("second-given-first", second[first].mean())
    key.equals("both", scipy.stats.hypergeom.pmf(2, cards, kings, 2))

from itertools import product

import numpy as np
import sympy as sp

from grader.solving import Key


def solve(p_A: sp.Symbol, p_B: sp.Symbol, p_AB: sp.Symbol) -> dict[str, object]:
    # The chance of each pair of values of the two indicators.
    cell = {pair: sp.Dummy() for pair in product((0, 1), repeat=2)}
    known = [
        sum(cell.values()) - 1,
        cell[1, 0] + cell[1, 1] - p_A,
        cell[0, 1] + cell[1, 1] - p_B,
        cell[1, 1] - p_AB,
    ]
    risk = sum(abs(in_a - in_b) * chance for (in_a, in_b), chance in cell.items())
    return {"risk": sp.sympify(risk).subs(sp.solve(known, list(cell.values())))}


def check(key: Key, rng: np.random.Generator) -> None:
    # A point is uniform on 500 places, and the sets overlap more than independent ones would.
    places = rng.random(500)
    in_a, in_b = places < 0.5, (places > 0.1) & (places < 0.7)
    chances = {"p_A": in_a.mean(), "p_B": in_b.mean(), "p_AB": (in_a & in_b).mean()}
    key.equals("risk", (in_a != in_b).mean(), **chances)

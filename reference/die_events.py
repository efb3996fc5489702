import numpy as np
import sympy as sp

from grader.solving import Key


def solve(sides: sp.Integer, cutoff: sp.Integer) -> dict[str, object]:
    faces = range(1, sides + 1)
    even_faces = {face for face in faces if face % 2 == 0}
    low_faces = {face for face in faces if face <= cutoff}
    low, overlap = len(low_faces) / sides, len(low_faces & even_faces) / sides
    return {
        "even": len(even_faces) / sides,
        "union": lambda even: low + even - overlap,
        "double-one": (faces.count(1) / sides) ** 2,
        "even_faces": even_faces,
        "low": low,
        "overlap": overlap,
    }


def check(key: Key, sides: int, cutoff: int) -> None:
    first, second = np.indices((sides, sides)) + 1
    key.equals("even", np.mean(first % 2 == 0))
    key.equals("union", np.mean((first <= cutoff) | (first % 2 == 0)))
    key.equals("double-one", np.mean((first == 1) & (second == 1)))

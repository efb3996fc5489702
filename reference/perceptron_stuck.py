"""Checks a sample for `perceptron.stuck` exactly. It runs at grading time, from the key."""

from fractions import Fraction
from math import hypot, lcm

Vector = tuple[int, int]

MOST_SCORES = 200_000
"""How many signed scores of short numbers are worked out before staff are left to decide."""


def check(rows: list[list[Fraction]], cosine: float) -> object:
    for number, (first, _) in enumerate(rows, 1):
        if first == 0:
            return f"Row {number} has no label, since its x1 is 0."
    # Scaling every point alike changes nothing, and whole numbers are far quicker.
    scale = lcm(*(entry.denominator for row in rows for entry in row))
    points = [(int(abs(x1) * scale), int((x2 if x1 > 0 else -x2) * scale)) for x1, x2 in rows]
    limit = Fraction(str(cosine))
    w = final_vector(points)
    if w is None:
        if all_separators_are_close(rows, limit):
            return f"Every vector that separates your points has a cosine of at least {cosine}."
        return NotImplemented
    if w[0] ** 2 < limit**2 * dot(w, w):
        return True
    longest = max(map(abs, w))
    reached = w[0] / longest / hypot(w[0] / longest, w[1] / longest)
    return f"The perceptron stops at a cosine of {reached:.4g}, which is not below {cosine}."


def dot(a: Vector, b: Vector) -> int:
    return a[0] * b[0] + a[1] * b[1]


def final_vector(points: list[Vector]) -> Vector | None:
    """Where the perceptron stops on these signed points, or None if that takes too long."""
    words = 1 + max(abs(entry) for point in points for entry in point).bit_length() // 256
    w = (0, 0)
    for _ in range(MOST_SCORES // (len(points) * words**2)):
        start, scores = w, []
        for point in points:
            scores.append(dot(w, point))
            if scores[-1] <= 0:
                w = (w[0] + point[0], w[1] + point[1])
        if w == start:  # Every update raises the first coordinate, so none was made.
            return w
        # Skip the passes that would update on just the same points, as no score changes sides.
        shift = (w[0] - start[0], w[1] - start[1])
        drifts = (dot(shift, point) for point in points)
        repeats = min(
            -score // drift if drift > 0 else (score - 1) // -drift
            for score, drift in zip(scores, drifts, strict=True)
            if (drift > 0 if score <= 0 else drift < 0)
        )
        w = (w[0] + repeats * shift[0], w[1] + repeats * shift[1])
    return None


def all_separators_are_close(rows: list[list[Fraction]], limit: Fraction) -> bool:
    """Whether a steep enough point on each side of the axis keeps w within the limit."""
    slopes = [x2 / x1 for x1, x2 in rows]
    steep = [slope for slope in slopes if slope**2 * (1 - limit**2) >= limit**2]
    return bool(steep) and min(steep) < 0 < max(steep)

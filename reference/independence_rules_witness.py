"""Checks that a joint distribution refutes a claim. It never says which of the claims is false."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

VARIABLES = "XYZW"
Rows = Sequence[Sequence[Fraction]]


def check(rows: Rows, claims: Mapping[str, Any]) -> bool | str:
    for number, row in enumerate(rows, 1):
        if row[-1] < 0:
            return f"The probability in row {number} is negative."
    if (total := sum(row[-1] for row in rows)) != 1:
        side = "more" if total > 1 else "less"
        return f"The probabilities add up to {side} than 1. Fractions avoid rounding."
    reasons = []
    for label, claim in claims.items():
        false = [premise for premise in claim["premises"] if not is_true(premise, rows)]
        if false:
            reasons.append(f"For ({label}), the premise {false[0]} is false.")
        elif is_true(claim["conclusion"], rows):
            reasons.append(f"For ({label}), the conclusion is true as well.")
        else:
            return True
    return " ".join(["This distribution refutes none of the claims.", *reasons])


def columns(statement: str) -> tuple[list[int], list[int], list[int]]:
    """Those of the two sides of `X _|_ Y,W | Z`, and of its condition."""
    left, right, given = (
        [column for column, name in enumerate(VARIABLES) if name in group]
        for group in [*statement.split("|"), ""][:3]
    )
    return left, right, given


def is_true(statement: str, rows: Rows) -> bool:
    left, right, given = columns(statement)
    joint, base = chances(left + right + given, rows), chances(given, rows)
    lefts, rights = chances(left + given, rows), chances(right + given, rows)
    # Both sides have the same total, so if they agree on the listed outcomes, they are 0 elsewhere.
    return all(a * b == c * d for a, b, c, d in zip(joint, base, lefts, rights, strict=True))


def chances(kept: list[int], rows: Rows) -> list[Fraction]:
    """For each row, the chance of agreeing with it in these columns."""
    outcomes = [tuple(row[column] for column in kept) for row in rows]
    totals: dict[tuple[Fraction, ...], Fraction] = defaultdict(Fraction)
    for outcome, row in zip(outcomes, rows, strict=True):
        totals[outcome] += row[-1]
    return [totals[outcome] for outcome in outcomes]

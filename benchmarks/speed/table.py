"""Rows of figures, and their Markdown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    ours: str
    beside: str = ""
    ratio: str = ""
    target: str = ""
    met: bool = False


def duration(seconds: float) -> str:
    number, unit = (seconds * 1000, "ms") if seconds < 1 else (seconds, "s")
    return f"{rounded(number)} {unit}"


def rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def faster(ours: float, theirs: float) -> str:
    return f"{rounded(theirs / ours)}× as fast"


def markdown(rows: Sequence[Row]) -> str:
    judged = [
        (row.work, row.target, row.ours, row.beside, row.ratio, "met" if row.met else "**not met**")
        for row in rows
        if row.target
    ]
    others = [(row.work, row.ours, row.beside, row.ratio) for row in rows if not row.target]
    tables = {
        ("work", "target", "grader", "beside it", "ratio", "result"): judged,
        ("work with no target", "grader", "beside it", "ratio"): others,
    }
    return "\n".join(_table(header, body) for header, body in tables.items() if body)


def _table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, ["---"] * len(header), *body])

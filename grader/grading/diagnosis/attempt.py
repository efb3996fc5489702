"""An answer as a grid of formulas, which is all that a diagnosis needs to know of its kind."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from grader.course.key import Json, Part
from grader.grading.diagnosis.examples import Curve, examples_for, when
from grader.kinds.arrays import Matrix
from grader.kinds.distribution import Law
from grader.kinds.formula import Formula
from grader.kinds.sets import Set
from grader.maths import tree
from grader.maths.notation.layout import Grid, read_grid
from grader.maths.notation.parser import parse
from grader.maths.notation.scanner import scan
from grader.maths.numeric.evaluation import Point
from grader.maths.scope import Scope, Symbol
from grader.maths.tree import Node
from grader.maths.values import Value


class Finding(NamedTuple):
    note: str
    feedback: str = ""
    detail: str = ""
    """What would give the answer away."""
    names_entry: bool = False
    """Whether it says which entry is wrong, so that the kind need not."""


class Attempt:
    def __init__(self, part: Part, grid: Grid) -> None:
        self.part, self.scope = part, part.scope
        self.rows = [list(map(Curve, row)) for row in grid]
        self.entries = [entry for row in self.rows for entry in row]

    @staticmethod
    def of(part: Part, reading: Any) -> "Attempt | None":
        """None for a kind that is not made of values, such as a choice or a proof."""
        if isinstance(part.kind, Formula):
            return Attempt(part, [reading[:1]])
        if isinstance(part.kind, Matrix):
            return Attempt(part, reading[0])
        if isinstance(reading, Law):
            return Attempt(part, [reading.parameters])
        return Attempt(part, [reading]) if isinstance(part.kind, Set) and reading else None

    @property
    def formula(self) -> Curve:
        (only,) = self.entries
        return only

    @property
    def slack(self) -> Value:
        """How far the rounding that a part allows can move a total of about 1."""
        constant = not any(entry.names for entry in self.entries)
        if not constant or not any(tree.has_decimal(entry.node) for entry in self.entries):
            return fmpq(0)
        options = self.part.options
        if options["exact"]:
            return fmpq(0)
        if options["rel_tol"]:
            return tree.literal_value(repr(options["rel_tol"]))
        places = options["digits"] if options["places"] is None else options["places"]
        return fmpq(len(self.rows[0]), 2 * 10**places)

    def subject(self, position: int) -> str:
        """How a sentence starts when it is about one entry."""
        row, column = divmod(position, len(self.rows[0]))
        if len(self.rows) > 1:
            return f"Row {row + 1}, column {column + 1}"
        if isinstance(self.part.kind, Matrix):
            return f"Entry {column + 1}"
        if isinstance(self.part.kind, Set):
            return "A member"
        return "This" if isinstance(self.part.kind, Formula) else f"Parameter {column + 1}"

    def values(self, *curves: Curve) -> Iterator[tuple[Point, list[Value]]]:
        """Each example at which all of these have a value."""
        for point in examples_for(self.scope, *curves):
            found = [curve.at(point) for curve in curves]
            if not any(value is None for value in found):
                yield point, found

    def when(self, point: Point, *curves: Curve, without: str = "") -> str:
        names = set().union(*(curve.names for curve in curves))
        return when(point, names - {without}, self.scope)

    def staff_curves(self, text: str, *extra: str) -> list[list[Curve]]:
        """A fact's formula, list or matrix, which may use further names."""
        return [list(map(Curve, row)) for row in _staff_grid(text, self.scope, extra)]

    def ends(self, fact: Json) -> list[Node]:
        return [_staff_formula(end, self.scope) for end in fact.get("between", ("-oo", "oo"))]


@lru_cache(maxsize=1024)
def _staff_grid(text: str, scope: Scope, extra: tuple[str, ...]) -> Grid:
    return read_grid(scan(text), scope.extended(*map(Symbol, extra)), int("," not in text))


_staff_formula = lru_cache(maxsize=1024)(parse)

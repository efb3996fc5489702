"""A few numbers that equal answers share, so that each is compared with only its likely equals."""

import math
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from grader.grading.overrides.equivalence import Written
from grader.kinds.base import TypedKind
from grader.kinds.distribution import Law
from grader.kinds.formula import Formula
from grader.kinds.sets import Set
from grader.kinds.system import System
from grader.kinds.tolerant import Tolerant
from grader.maths import tree, values
from grader.maths.equations import degree, linear_row
from grader.maths.numeric.evaluation import Evaluator, Point
from grader.maths.numeric.probes import probes_of
from grader.maths.scope import Scope
from grader.maths.tree import Node

_ROWS = (3, 6)
"""The first probes that are not short decimals, at which unequal formulas seldom meet."""
_FLOAT_ERROR = 1e-9


class Fingerprint(NamedTuple):
    shape: Hashable
    """Must be equal."""
    numbers: tuple[float, ...] = ()
    """Must be close."""
    slack: tuple[float, ...] = ()
    """How close, for each number."""
    rounded: bool = False
    """Whether it may be a decimal for some other answer's exact value."""

    @property
    def position(self) -> float:
        return _weighted(self.numbers)

    @property
    def reach(self) -> float:
        """How far away the position of an equal answer can be."""
        return _weighted(self.slack)

    def is_near(self, other: "Fingerprint") -> bool:
        gaps = zip(self.numbers, other.numbers, self.slack, strict=True)
        return all(abs(mine - theirs) <= slack for mine, theirs, slack in gaps)


def fingerprint(answer: Written) -> Fingerprint:
    kind, scope = answer.part.kind, answer.part.scope
    if answer.reading is None or not isinstance(kind, TypedKind):
        return Fingerprint(("unread", answer.form))
    if not (nodes := _formulas(kind, answer.reading)):
        return Fingerprint(answer.form.casefold())
    shape: Hashable = answer.reading.family if isinstance(answer.reading, Law) else ""
    try:
        with values.precision(values.START_BITS):
            if isinstance(kind, System):
                return _of_system(kind, answer)
            if isinstance(kind, Formula):
                nodes = nodes[:1]
            measured = [_measured(kind, node, scope) for node in nodes]
    except Exception:  # Such answers are still compared, with the commonest few of their like.
        return Fingerprint("no values")
    if isinstance(kind, Set):
        measured = sorted({tuple(float(f"{x:.12g}") for x in member) for member in measured})
    numbers = [number for member in measured for number in member]
    tolerance = kind.tolerance if isinstance(kind, Tolerant) else None
    rounded = tolerance is not None and any(
        tree.has_decimal(node) and not tree.free_names(node) for node in nodes
    )
    margins = [0.0] * len(numbers)
    if tolerance and rounded:
        # The margin is the other answer's, which may have one more digit before the point.
        sizes = (fmpq(*(2 * x).as_integer_ratio()) if math.isfinite(2 * x) else 0 for x in numbers)
        margins = [float(tolerance.margin(size)) if size else 0.0 for size in sizes]
    return _finite(shape, numbers, margins, rounded)


def _finite(
    shape: Hashable, numbers: list[float], margins: list[float], rounded: bool
) -> Fingerprint:
    known = tuple(number if math.isfinite(number) else 0.0 for number in numbers)
    slack = tuple(m + _FLOAT_ERROR * abs(x) + 1e-40 for x, m in zip(known, margins, strict=True))
    return Fingerprint((shape, *map(math.isfinite, numbers)), known, slack, rounded)


def _formulas(kind: TypedKind[object], reading: object) -> list[Node]:
    """Every kind shows its formulas through a printer, so one that only listens finds them."""
    found: list[Node] = []

    def listen(node: Node) -> str:
        if all(part.op != "number" or part.label for part in node.args):  # Not a bare sign.
            found.append(node)
        return ""

    kind.show(reading, listen)
    return found


def _measured(kind: TypedKind[object], node: Node, scope: Scope) -> tuple[float, ...]:
    if node.op == "relation" and node.label == "=":
        node = tree.call("abs", tree.sub(*node.args))
    elif node.op in tree.CONDITIONS:
        node = Node("indicator", (node,))
    ignoring = (kind.up_to_constant or kind.up_to_factor) if isinstance(kind, Formula) else []
    evaluator, probes = Evaluator(), probes_of(scope)
    formula = evaluator.compile(node)
    undeclared = dict.fromkeys(tree.free_names(node) - probes.symbols.keys(), fmpq(1))  # `+ C`
    points = list(probes.rows(*_ROWS))

    def at(point: Point, other: Point) -> Iterator[float]:
        try:
            value = formula(undeclared | point)
            if ignoring and isinstance(kind, Formula):
                moved = formula(undeclared | point | {name: other[name] for name in ignoring})
                value = value - moved if kind.up_to_constant else values.divide(value, moved)
            yield 0.0 if values.may_be_zero(value) else float(value)
        except (values.Undefined, OverflowError):
            yield math.nan

    pairs = list(zip(points, points[1:] + points[:1], strict=True))
    return tuple(
        number for pair in pairs[: 1 if evaluator.approximate else 2] for number in at(*pair)
    )


def _of_system(kind: System, answer: Written) -> Fingerprint:
    """A linear system's reduced row echelon form."""
    residuals = kind.residuals(answer.reading)
    if any(degree(residual, frozenset(kind.unknowns)) > 1 for residual in residuals):
        return Fingerprint("not linear")
    point = next(probes_of(answer.part.scope).rows(*_ROWS), {})
    formulas = map(Evaluator().compile, residuals)
    rows = [linear_row(formula, kind.unknowns, point) or [None] for formula in formulas]
    if any(type(value) is not fmpq for row in rows for value in row):
        return Fingerprint("not rational")
    reduced, rank = fmpq_mat(rows).rref()
    table = reduced.tolist()[:rank]
    if table and not any(table[-1][:-1]):  # A contradiction is compared equation by equation.
        return Fingerprint(frozenset(str(fmpq_mat([row]).rref()[0]) for row in rows))
    return Fingerprint(str(table))


def _weighted(numbers: tuple[float, ...]) -> float:
    return sum(number / (place + math.pi) for place, number in enumerate(numbers))

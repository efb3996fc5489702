"""Do two equations, or two systems, have the same real solutions?

An equation is given as its residual, the left side less the right.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flint import arb, fmpq

from grader.maths import limits, tree, values
from grader.maths.comparison import Comparison, Match, compare, remembered
from grader.maths.numeric import crossings
from grader.maths.numeric.draws import MODERATE_ROWS, ROWS
from grader.maths.numeric.evaluation import Evaluator, Formula, Point
from grader.maths.numeric.probes import describe_point, probes_of
from grader.maths.rounding import constant_value
from grader.maths.scope import Scope
from grader.maths.symbolic import sympy_client
from grader.maths.symbolic.curves import turning_lines
from grader.maths.symbolic.normal_form import proves_equal
from grader.maths.tree import Node
from grader.maths.values import NoValue, Value
from grader.verdicts import Evidence

_BITS, _ROOT_BITS = 512, 160
_SHARP = arb(2) ** -40
_UNDECIDED = Comparison(Match.UNDECIDED, None, "The solutions could not be found.")


def degree(node: Node, unknowns: frozenset[str]) -> int:
    """0 if it is free of the unknowns, 1 if it is linear in them, else more."""
    op, args, label = node
    if op == "name":
        return int(label in unknowns)
    if op in ("add", "neg", "mul"):
        degrees = [degree(arg, unknowns) for arg in args]
        return sum(degrees) if op == "mul" else max(degrees)
    if op == "div":
        return degree(args[0], unknowns) + 2 * degree(args[1], unknowns)
    return 2 if tree.free_names(node) & unknowns else 0


class LinearReport(NamedTuple):
    false: list[int]
    """The positions of the equations that the reference does not imply."""
    rank: int
    """How many independent true equations there are."""
    needed: int
    exact: bool


def check_linear(
    reference: Sequence[Node], answer: Sequence[Node], unknowns: Sequence[str], scope: Scope
) -> LinearReport | None:
    """Row-reduce at generic values of the other names. None if that cannot settle it."""
    equations = [*reference, *answer]
    if any(degree(equation, frozenset(unknowns)) > 1 for equation in equations):
        return None
    parameters = set().union(*map(tree.free_names, equations)).difference(unknowns)
    points = list(probes_of(scope).rows(3, MODERATE_ROWS + 12)) if parameters else [{}]
    formulas = list(map(Evaluator().compile, equations))
    reports = []
    with values.precision(_BITS):
        for point in points[:3] + points[-6:] * bool(parameters):
            try:
                rows = [linear_row(formula, unknowns, point) for formula in formulas]
            except NoValue:
                return None
            known = [row for row in rows[: len(reference)] if row]
            if len(known) < len(reference):
                continue
            basis, given = _echelon(known), rows[len(reference) :]
            false = [n for n, row in enumerate(given) if not row or _remainder(row, basis)]
            true = _echelon([row for n, row in enumerate(given) if row and n not in false])
            exact = not parameters and all(type(v) is fmpq for row in rows for v in row or ())
            reports.append(LinearReport(false, len(true), len(basis), exact))
    return max(reports, key=lambda report: (len(report.false), report.rank), default=None)


def linear_row(formula: Formula, unknowns: Sequence[str], point: Point) -> list[Value] | None:
    """The coefficient of each unknown and then the constant term, or None if it has no value."""
    origin = {**point, **dict.fromkeys(unknowns, fmpq(0))}
    try:
        constant = formula(origin)
        return [*(formula({**origin, name: fmpq(1)}) - constant for name in unknowns), constant]
    except values.Undefined:
        return None


Basis = list[tuple[int, list[Value]]]


def _remainder(row: list[Value], basis: Basis) -> tuple[int, list[Value]] | None:
    """What is left of a row after elimination, with its pivot, or None if nothing is."""
    for pivot, other in basis:
        factor = row[pivot] / other[pivot]
        row = [a - factor * b for a, b in zip(row, other, strict=True)]
    return next(((n, row) for n, value in enumerate(row) if not values.may_be_zero(value)), None)


def _echelon(rows: list[list[Value]]) -> Basis:
    basis: Basis = []
    for row in rows:
        if left := _remainder(row, basis):
            basis.append(left)
    return basis


def same_solutions(
    reference: Sequence[Node], answer: Sequence[Node], unknowns: Sequence[str], scope: Scope
) -> Comparison:
    if len(reference) == len(answer) == 1 or len(unknowns) == 1:
        return same_roots(tuple(reference), tuple(answer), tuple(unknowns), scope)
    settled = True
    for ours, theirs, whose in ((reference, answer, "reference"), (answer, reference, "answer")):
        solved = sympy_client.ask("solve", list(ours), scope, list(unknowns))
        solutions, complete = solved or ([], False)
        settled &= complete
        for solution, residual in product(solutions, theirs):
            if not _is_in_domain(solution, scope):
                continue
            result = compare(tree.ZERO, tree.substitute(residual, solution), scope)
            settled &= result.same
            if result.match is Match.DIFFERENT or (result.match is Match.UNDEFINED and complete):
                text = f"A solution of the {whose} does not solve the other side."
                return Comparison(Match.DIFFERENT, Evidence.COUNTEREXAMPLE, text)
    proof = Comparison(Match.SAME, Evidence.SYMBOLIC, "SymPy finds the same solutions for both.")
    return proof if settled else _UNDECIDED


def _is_in_domain(solution: dict[str, Node], scope: Scope) -> bool:
    constants = {name: node for name, node in solution.items() if not tree.free_names(node)}
    fixed = {name: constant_value(node) for name, node in constants.items()}
    return probes_of(scope).drawn(0, fixed) is not None


@remembered
def same_roots(
    reference: tuple[Node, ...],
    answer: tuple[Node, ...],
    unknowns: tuple[str, ...],
    scope: Scope,
    solvable_only: bool = False,
) -> Comparison:
    """Solve for each unknown in turn at probes of the other names, and test both sides there.

    `solvable_only` skips the probes at which the reference has no solution in the domain.
    """
    equations = [*reference, *answer]
    names = set().union(*map(tree.free_names, equations))
    rows = 1 if len(names) == 1 else MODERATE_ROWS if solvable_only else ROWS // 2
    if not all(_is_rational(e, name, scope) for e in equations for name in unknowns):
        # Scanning for roots costs thousands of evaluations, so larger equations get fewer probes.
        rows = min(rows, limits.SCANNED_NODES // sum(1 for e in equations for _ in tree.walk(e)))
    shared = 0
    with values.precision(_BITS):
        sides = [list(map(Evaluator().compile, side)) for side in (reference, answer)]
        lines = _lines(equations, unknowns, rows, scope, aimed=not solvable_only)
        for unknown, base, is_special in lines:
            roots = _candidates(equations, unknown, base, scope)
            points = [{**base, unknown: root} for root in roots]
            truths = [_truths(sides, point, unknown) for point in points]
            if solvable_only and not any(ours for ours, _ in truths):
                continue
            for point, (ours, theirs) in zip(points, truths, strict=True):
                shared += bool(ours and theirs)
                # At a special point, such as n = 0 in k/n, a missing value is only a hole.
                is_hole = None in (ours, theirs) and is_special
                if bool(ours) != bool(theirs) and not is_hole:
                    where = describe_point(point, names)
                    text = f"At {where} only the {'reference' if ours else 'answer'} holds."
                    return Comparison(Match.DIFFERENT, Evidence.COUNTEREXAMPLE, text, where)
    if len(equations) == 2 and any(
        proves_equal(reference[0], other, scope) for other in (answer[0], tree.neg(answer[0]))
    ):
        return Comparison(Match.SAME, Evidence.SYMBOLIC, "They are the same equation, rearranged.")
    if shared:
        return Comparison(Match.SAME, Evidence.NUMERIC, "They have the same roots at every probe.")
    if len(names) == 1 and all(_is_rational(equation, min(names), scope) for equation in equations):
        return Comparison(Match.SAME, Evidence.NUMERIC, "Neither has a real solution.")
    return _UNDECIDED


def _lines(
    equations: list[Node], unknowns: Sequence[str], rows: int, scope: Scope, aimed: bool
) -> Iterator[tuple[str, Point, bool]]:
    """An unknown to solve for, a point for the other names, and whether that point is special."""
    probes = probes_of(scope)
    for unknown, row in product(unknowns, range(rows)):
        if base := probes.row(row):
            yield unknown, base, row >= MODERATE_ROWS
    if aimed and len(equations) == 2 and (base := probes.row(0)):
        for unknown in unknowns:
            for line in turning_lines(equations[0], equations[1], unknown, scope):
                centre = {name: values.as_fraction(value) for name, value in line.items()}
                if moved := probes.moved(base, 0, centre):
                    yield unknown, moved | line, True


def _is_rational(node: Node, unknown: str, scope: Scope) -> bool:
    """All the roots of a modest rational function are found. Others' may be missed."""
    try:
        crossings.as_fraction_in(node, unknown, probes_of(scope).row(0) or {}, Evaluator())
    except (crossings.NotRational, NoValue):
        return False
    return True


def _candidates(equations: list[Node], unknown: str, point: Point, scope: Scope) -> Iterator[Value]:
    """Every root of any of the equations, and a value between each two."""
    probes, evaluator = probes_of(scope), Evaluator()
    within = probes.range_of(unknown, {k: v for k, v in point.items() if k != unknown})
    roots: list[Value] = []
    for equation in equations:
        try:
            top, _ = crossings.as_fraction_in(equation, unknown, point, evaluator)
            # Rounded coefficients can lose a double root, which the derivative still has.
            roots += crossings.real_roots(top) + crossings.real_roots(top.derivative())
        except crossings.NotRational:
            hints = crossings.literals(*equations)
            # A curve that only touches zero changes its slope there, not its sign.
            for curve in (equation, Node("derivative", (equation,), unknown)):
                roots += crossings.scanned(
                    curve, unknown, point, evaluator, within, hints, _ROOT_BITS
                )
        except NoValue:
            continue
    inside = [root for root in roots if within.holds(values.as_fraction(root))]
    for root in [*inside, *crossings.around(inside, within, False), point[unknown]]:
        if probes.is_integer(unknown) and len(point) == 1 and not arb(root).contains_integer():
            continue
        exact = type(root) is fmpq and root.height_bits() < _ROOT_BITS
        yield root if exact else root + arb(0, abs(arb(root)).upper() / 2**_ROOT_BITS)


def _truths(sides: list[list[Formula]], point: Point, unknown: str) -> list[bool | None]:
    """Whether each side holds, or None where it has no value. A blurred point tells nothing."""
    try:
        return [_holds(side, point, unknown) for side in sides]
    except values.Imprecise:
        return [False, False]


def _holds(side: list[Formula], point: Point, unknown: str) -> bool | None:
    try:
        residuals = [arb(formula(point)) for formula in side]
    except values.Undefined:
        return None
    except NoValue:
        raise values.Imprecise from None
    if not all(map(values.may_be_zero, residuals)):
        return False
    for formula, residual in zip(side, residuals, strict=True):
        if not (residual.rad() < _SHARP or _is_steep(formula, point, unknown, residual)):
            raise values.Imprecise
    return True


def _is_steep(formula: Formula, point: Point, unknown: str, residual: Value) -> bool:
    """Among huge values a root leaves a wide ball, though one far smaller than those beside it."""
    try:
        beside = formula({**point, unknown: point[unknown] * (1 + _SHARP)})
    except NoValue:
        return False
    return bool(residual.rad() < abs(beside) * _SHARP)

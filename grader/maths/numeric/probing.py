"""Two formulas at one point: do they agree, differ, or tell us nothing?"""

from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from flint import arb, fmpq

from grader.maths import tree, values
from grader.maths.numeric.calculus import is_infinite
from grader.maths.numeric.evaluation import Evaluator, Point
from grader.maths.numeric.probes import Probes
from grader.maths.tree import Node
from grader.maths.values import START_BITS, NoValue, Value

KINK = "#kink"
"""In a point, the name whose value is a ball around an irrational kink."""
AGREEMENT_BITS = 110
_TIGHT = arb(2) ** -AGREEMENT_BITS
_RAISED_BITS = (768, 3072)


class Finding(Enum):
    AGREES = auto()
    DIFFERS = auto()
    UNDEFINED = auto()
    """The answer has no value at and around a point where the reference has one."""
    HOLE = auto()
    OUTSIDE = auto()
    """The reference has no value here, so the point does not count."""
    IMPRECISE = auto()
    TOO_LARGE = auto()
    TOO_LONG = auto()
    NEEDS_SYMBOLS = auto()


class Counterexample(NamedTuple):
    point: Point
    expected: Value
    given: Value
    """None where the answer is undefined."""


class Prober:
    def __init__(self, reference: Node, answer: Node, probes: Probes) -> None:
        self.probes = probes
        self.evaluator = Evaluator()
        self.reference = self.evaluator.compile(reference)
        self.answer = self.evaluator.compile(answer)
        self.trees = reference, answer
        self._identical = reference == answer
        self.findings: Counter[Finding] = Counter()
        self.agreed: list[Point] = []
        self.hole: Counterexample | None = None

    def search(self, points: Iterable[Point], bits: int = START_BITS) -> Counterexample | None:
        """Try points in turn, until one shows a difference."""
        with values.precision(bits):
            for point in points:
                if KINK in point:
                    if found := self._at_kink(point):
                        return found
                    continue
                finding, expected, given = self._probe(point, bits)
                if finding is Finding.IMPRECISE:
                    finding, expected, given = self._with_more_bits(point, bits)
                if finding is Finding.AGREES:
                    self.agreed.append(point)
                    continue
                if finding is Finding.UNDEFINED and not self._undefined_nearby(point):
                    finding, self.hole = Finding.HOLE, Counterexample(point, expected, None)
                if finding in (Finding.DIFFERS, Finding.UNDEFINED):
                    return Counterexample(point, expected, given)
                self.findings[finding] += 1
        return None

    def _at_kink(self, point: Point) -> Counterexample | None:
        """Take what is too close to call as a tie, provided that nothing is so on either side."""
        key = point[KINK]
        beside = ({**point, key: point[key].mid().fmpq() * (1 + fmpq(n, 2**30))} for n in (1, -1))
        if any(self._probe(near, START_BITS)[0] is not Finding.AGREES for near in beside):
            return None
        before = values.ON_A_KINK.set(True)
        try:
            finding, expected, given = self._probe(point, START_BITS)
        finally:
            values.ON_A_KINK.reset(before)
        return Counterexample(point, expected, given) if finding is Finding.DIFFERS else None

    def _with_more_bits(self, point: Point, tried: int) -> tuple[Finding, Value, Value]:
        """Cancellation widens the balls. More bits narrow them again."""
        for bits in _RAISED_BITS[: 1 if self.evaluator.approximate else None]:
            if bits > tried:
                with values.precision(bits):
                    result = self._probe(point, bits)
                if result[0] is not Finding.IMPRECISE:
                    return result
        return Finding.IMPRECISE, None, None

    def _probe(self, point: Point, bits: int) -> tuple[Finding, Value, Value]:
        expected = None
        try:
            expected = self.reference(point)
            given = expected if self._identical else self.answer(point)
            if type(expected) is fmpq and type(given) is fmpq:
                return Finding.AGREES if expected == given else Finding.DIFFERS, expected, given
            return self._of_balls(expected, given, bits), expected, given
        except NoValue as reason:
            return _finding_for(reason, reference_failed=expected is None), expected, None

    def _of_balls(self, expected: Value, given: Value, bits: int) -> Finding:
        gap = arb(expected - given)
        if not gap.is_finite():
            same = is_infinite(expected) == is_infinite(given)
            return Finding.AGREES if same and is_infinite(given) else Finding.DIFFERS
        if gap > 0 or gap < 0:
            return Finding.DIFFERS
        if gap.rad() <= abs(expected) * _TIGHT:
            return Finding.AGREES
        # A zero has no significant digits, so agreeing with one takes absolute ones.
        certain = expected == 0 or bits > START_BITS or self.evaluator.approximate
        tiny = _TIGHT * 2**20 if self.evaluator.approximate else arb(2) ** -(bits * 2 // 3)
        near_zero = values.may_be_zero(expected) and gap.rad() < tiny
        return Finding.AGREES if certain and near_zero else Finding.IMPRECISE

    def _undefined_nearby(self, point: Point) -> bool:
        """Tell a stretch with no value from a hole, by nudging the point."""
        names = tree.free_names(self.trees[0]) | tree.free_names(self.trees[1])
        keys = [key for key in self.probes.symbols if key in names and not callable(point[key])]
        smooth = [key for key in keys if not self.probes.is_integer(key)]
        nearby = _nudged(point, smooth)
        if smooth and self._probe(nearby, START_BITS)[0] not in (
            Finding.UNDEFINED,
            Finding.DIFFERS,
        ):
            return False
        try:
            self.answer(nearby)
        except values.Pole:  # It may be 0/0 at one integer, like (n^2 - 1)/(n - 1).
            counts = [key for key in keys if key not in smooth]
            return not counts or self._is_pole(_nudged(nearby, counts))
        except NoValue:
            pass
        return True

    def _is_pole(self, point: Point) -> bool:
        try:
            self.answer(point)
        except NoValue as reason:
            return isinstance(reason, values.Pole)
        return False


def _finding_for(reason: NoValue, reference_failed: bool) -> Finding:
    if isinstance(reason, values.Imprecise):
        return Finding.IMPRECISE
    if isinstance(reason, values.NeedsSymbols):
        return Finding.NEEDS_SYMBOLS
    if isinstance(reason, values.TooLong):
        return Finding.TOO_LONG
    if reference_failed:
        return Finding.OUTSIDE
    return Finding.TOO_LARGE if isinstance(reason, values.TooLarge) else Finding.UNDEFINED


def _nudged(point: Point, keys: list[str]) -> Point:
    def moved(value: Value, turn: int) -> Value:
        return value + (abs(value) if value else 1) * fmpq(turn * turn + 2, 10**33 + 61)

    nearby = dict(point)
    for turn, key in enumerate(keys):
        value = point[key]
        if isinstance(value, list):
            nearby[key] = [moved(member, 50 * turn + 50 + i) for i, member in enumerate(value)]
        else:
            nearby[key] = moved(value, turn)
    return nearby

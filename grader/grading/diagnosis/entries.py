"""An answer's entries, set beside the key's."""

from grader.grading.diagnosis.attempt import Attempt, Finding
from grader.grading.diagnosis.slips import Pair
from grader.kinds.arrays import Matrix
from grader.kinds.distribution import Distribution
from grader.kinds.formula import Formula
from grader.maths.comparison import Match
from grader.maths.notation.layout import transposed


def first_wrong_entry(attempt: Attempt) -> Pair | None:
    """None where entries cannot be set beside the key's, as in a set."""
    part, kind = attempt.part, attempt.part.kind
    key = Attempt.of(part, part.expected)
    if key is None or len(key.entries) != len(attempt.entries):
        return None
    if isinstance(kind, Formula):
        if kind.up_to_factor:
            return None
        return Pair(attempt.formula, key.formula, part.scope, "This", (*kind.up_to_constant,))
    if isinstance(kind, Matrix | Distribution) and len(key.rows) == 1:
        for position, (given, wanted) in enumerate(zip(attempt.entries, key.entries, strict=True)):
            if kind.compare(wanted.node, given.node, part.scope).match is Match.DIFFERENT:
                return Pair(given, wanted, part.scope, attempt.subject(position))
    return None


def rearranged(attempt: Attempt) -> Finding | None:
    """Whether the right entries are all there, in other places."""
    part, kind = attempt.part, attempt.part.kind
    if len(attempt.entries) < 2 or not isinstance(kind, Matrix | Distribution):
        return None
    grid = [[entry.node for entry in row] for row in attempt.rows]
    key = Attempt.of(part, part.expected)
    if key is None or len(key.entries) != len(attempt.entries):
        return None
    orders = [("reversed", [row[::-1] for row in grid[::-1]], "in the opposite order")]
    if len(grid) == len(grid[0]):
        orders.insert(0, ("transposed", transposed(grid), "with rows and columns exchanged"))
    for note, order, meaning in orders:
        pairs = zip(key.entries, (node for row in order for node in row), strict=True)
        if all(kind.compare(wanted.node, node, part.scope).same for wanted, node in pairs):
            return Finding(note, detail=f"This is the right answer {meaning}.")
    return None

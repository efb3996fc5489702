"""Wrong answers made from a part's model answer, as a student could type them."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from flint import arb

from grader.course.key import Part
from grader.kinds.arrays import Matrix, grid_text
from grader.kinds.chain import Chain
from grader.kinds.choices import One, Several
from grader.kinds.condition import Condition
from grader.kinds.distribution import Distribution
from grader.kinds.formula import Formula
from grader.kinds.order import Order
from grader.kinds.rules import Rules
from grader.kinds.sets import Set
from grader.kinds.system import System
from grader.kinds.witness import Witness
from grader.maths import tree
from grader.maths.notation.layout import Grid
from grader.maths.numeric.evaluation import value_of
from grader.maths.numeric.probes import probes_of
from grader.maths.printing import plain
from grader.maths.tree import Node
from grader.maths.values import NoValue

_MOST_SLIPS = 6
_PROBES = 4


def mutations(part: Part) -> Iterator[str]:
    """Each is wrong, except that a witness has many right answers, so some of its may be."""
    kind, expected = part.kind, part.expected
    match kind:
        case Formula():
            yield from map(plain, _of_formula(part, kind, expected[0]))
        case Matrix():
            yield from (grid_text(grid, plain) for grid in _of_grid(part, expected[0]))
        case Witness():
            for change in (lambda _: tree.ZERO, tree.neg, _raised):
                yield grid_text([list(map(change, row)) for row in expected], plain)
            yield from (grid_text(grid, plain) for grid in _of_grid(part, expected))
        case Set():
            beyond = tree.add(*(tree.call("abs", member) for member in expected), tree.ONE)
            yield kind.as_text([*expected, beyond])
            if expected[1:]:
                yield kind.as_text(expected[1:])
        case One():
            yield from (choice for choice in kind.choices if choice not in expected)
        case Several():
            yield from filter(None, (kind.as_text(expected ^ {one}) for one in kind.choices))
        case Distribution():
            for (row,) in _of_grid(part, [expected.parameters]):
                yield kind.as_text(expected._replace(parameters=row))
        case Condition():
            yield f"indicator({plain(expected)}) < 1/2"
        case System() | Chain():
            yield from (kind.as_text(lines) for lines in _of_lines(expected))
        case Order():
            yield kind.as_text(expected[::-1])
            yield kind.as_text(expected[:-1])
            unused = {block["label"] for block in kind.blocks} - {one.label for one in expected}
            yield from (f"{label}, {part.answer}" for label in sorted(unused))
        case Rules():
            yield f"{kind.claim} (given)"
            if expected[1:]:
                yield kind.as_text(expected[:-1])


def _raised(node: Node) -> Node:
    return tree.add(node, tree.ONE)


def _of_formula(part: Part, kind: Formula, key: Node) -> Iterator[Node]:
    if names := kind.up_to_constant:
        yield from (tree.add(key, tree.name(names[0])), tree.mul(tree.TWO, key), tree.neg(key))
    elif names := kind.up_to_factor:
        yield tree.mul(key, tree.call("exp", tree.name(names[0])))
    else:
        yield _raised(key)
        yield from _as_rough_decimal(part, key)
        if values := _values(part, key):
            others = (tree.neg(key), tree.mul(tree.TWO, key), *_slips(key))
            different = (other for other in others if _differ(values, _values(part, other)))
            yield from islice(different, _MOST_SLIPS)


def _as_rough_decimal(part: Part, key: Node) -> Iterator[Node]:
    """Half as much again. A tolerance that lets this through is a mistake."""
    if not tree.free_names(key) and (values := _values(part, key)) and values[0]:
        size = Node("number", (), f"{abs(values[0]) * 1.5:.6e}")
        yield size if values[0] > 0 else tree.neg(size)


def _slips(node: Node) -> Iterator[Node]:
    """With one number raised, one minus lost or one fraction upside down. Some change nothing."""
    op, args, label = node
    if op == "number":
        yield tree.number(tree.literal_value(label) + 1)
    elif op == "neg":
        yield args[0]
    elif op == "div":
        yield tree.div(*args[::-1])
    for position, arg in enumerate(args[:1] if op in tree.BINDERS else args):
        for slip in _slips(arg) if op != "member" else ():
            yield node._replace(args=(*args[:position], slip, *args[position + 1 :]))


def _values(part: Part, node: Node) -> list[float]:
    """At a few ordinary points, or none if that is slow or fails."""
    if any(inner.op == "integral" or inner == tree.INFINITY for inner in tree.walk(node)):
        return []
    try:
        return [float(arb(value_of(node, at))) for at in probes_of(part.scope).rows(0, _PROBES)]
    except NoValue:
        return []


def _differ(ours: list[float], theirs: list[float]) -> bool:
    pairs = zip(ours, theirs, strict=False)
    return any(not math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-30) for a, b in pairs)


def _of_grid(part: Part, grid: Grid) -> Iterator[Grid]:
    cells = [(r, c) for r, row in enumerate(grid) for c in range(len(row))]
    for r, c in cells[:: math.ceil(len(cells) / _MOST_SLIPS)]:
        for entry in (_raised(grid[r][c]), *_as_rough_decimal(part, grid[r][c])):
            yield [*grid[:r], [*grid[r][:c], entry, *grid[r][c + 1 :]], *grid[r + 1 :]]


def _of_lines(lines: list[Any]) -> Iterator[list[Any]]:
    """A system's equations or a chain's lines, with the first or the last one off by 1."""
    for position in {0, len(lines) - 1}:
        node, *rest = lines[position]
        if node.op == "relation":
            node = node._replace(args=(node.args[0], _raised(node.args[1])))
        elif node.op != "or":
            node = _raised(node)
        else:
            continue
        yield [*lines[:position], type(lines[position])(node, *rest), *lines[position + 1 :]]

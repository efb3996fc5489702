"""A part's model answer as NumPy values, for a solver's `check` to compare with its own."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import scipy
from flint import arb, fmpq

from grader.course.key import Part
from grader.course.solver import argument_name
from grader.kinds.arrays import Matrix, Vector
from grader.kinds.chain import Chain
from grader.kinds.choices import One, Several, YesNo
from grader.kinds.condition import Condition
from grader.kinds.distribution import Distribution
from grader.kinds.formula import Formula
from grader.kinds.sets import Set
from grader.kinds.system import System
from grader.kinds.witness import Witness
from grader.maths import tree
from grader.maths.numeric.evaluation import Point, value_of
from grader.maths.numeric.probes import key_of
from grader.maths.rounding import constant_value
from grader.maths.tree import Node
from grader.maths.values import NeedsSymbols, NoValue

WITH_VALUES = (Formula, Matrix, Set, Several, Distribution, System, Condition, Chain, Witness)
_STEP = 1e-4


def key_value(part: Part, given: Mapping[str, Any]) -> Any:
    """Raises `ValueError` if a name has no value, or the answer has none there."""
    kind = part.kind
    if not isinstance(kind, WITH_VALUES):
        raise ValueError(f"{part.name} is of kind {part.kind_name}, which has no value")
    expected, point = part.expected, _point(part, given)

    def number(node: Node) -> float:
        return _number(node, point)

    match kind:
        case YesNo():
            return "yes" in expected
        case One():
            return min(expected)
        case Several():
            return set(expected)
        case Set():
            return set(map(number, expected))
        case Distribution():
            return expected.family, np.array(list(map(number, expected.parameters)))
        case Condition():
            return bool(number(Node("indicator", (expected,))))
        case System():
            return _solution(kind.residuals(expected), kind.unknowns, point)
        case Chain():
            last = expected[-1].node
            return number(last.args[-1] if kind.unknown else last)
        case Matrix() | Witness():
            grid = expected if isinstance(kind, Witness) else expected[0]
            table = np.array([list(map(number, row)) for row in grid])
            is_flat = isinstance(kind, Vector) or (isinstance(kind, Witness) and not kind.table)
            return table.ravel() if is_flat else table
    return number(expected[0])


def _point(part: Part, given: Mapping[str, Any]) -> Point:
    point: Point = {}
    for symbol in part.scope.symbols:
        value = given.get(argument_name(symbol, part.scope), given.get(symbol.name))
        if value is None or (symbol.size and np.ndim(value) == 0):
            continue
        if symbol.function:
            point[symbol.name] = _in_floats(value)
        elif symbol.size:
            point[key_of(symbol)] = list(map(_exact, value))
            point.setdefault(symbol.size, fmpq(len(value)))
        else:
            point[symbol.name] = _exact(value)
    return point


def _exact(value: Any) -> fmpq:
    return fmpq(*float(value).as_integer_ratio())


def _in_floats(function: Callable[..., Any]) -> Callable[..., fmpq]:
    return lambda _, *arguments: _exact(function(*(float(arb(value)) for value in arguments)))


def _number(node: Node, point: Point) -> float:
    if missing := sorted(tree.free_names(node) - point.keys()):
        raise ValueError(f"give a value for {', '.join(missing).replace('[]', '')}")
    try:
        return float(arb(value_of(_by_scipy(node, point), point)))
    except NeedsSymbols:
        scalars = {name: tree.number(v) for name, v in point.items() if isinstance(v, fmpq)}
        if (value := constant_value(tree.substitute(node, scalars))) is not None:
            return float(arb(value))
    except NoValue:
        pass
    raise ValueError("the key has no value at this point")


def _by_scipy(node: Node, point: Point) -> Node:
    """With its calculus done in floats, since a function that `check` gives has no more digits."""
    op, args, label = node

    def at(value: float) -> float:
        if op == "apply":
            return _number(Node(op, (tree.number(_exact(value)), *args[1:]), label[:-1]), point)
        return _number(args[0], {**point, label: _exact(value)})

    if op == "integral" and len(args) == 3:
        value = scipy.integrate.quad(at, _number(args[1], point), _number(args[2], point))[0]
    elif op == "derivative" or (op == "apply" and label.endswith("'")):
        where = _number(args[0] if op == "apply" else tree.name(label), point)
        value = (at(where + _STEP) - at(where - _STEP)) / (2 * _STEP)
    elif op in tree.BINDERS:
        return node
    else:
        return node._replace(args=tuple(_by_scipy(arg, point) for arg in args))
    return tree.number(_exact(value))


def _solution(residuals: list[Node], unknowns: list[str], point: Point) -> Any:
    def errors(values: Any) -> list[float]:
        at = point | dict(zip(unknowns, map(_exact, values), strict=True))
        return [_number(residual, at) for residual in residuals]

    found = scipy.optimize.least_squares(
        errors, np.full(len(unknowns), 0.5), xtol=1e-15, ftol=1e-15, gtol=1e-15
    )
    if found.cost > 1e-16 or np.linalg.matrix_rank(found.jac, tol=1e-6) < len(unknowns):
        raise ValueError("the key's equations do not fix one value for each unknown")
    return found.x.round(11)

"""Turns a tree into a function of a point, with the work that it may do counted."""

import operator
from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import Any

from flint import arb, ctx, fmpq

from grader.maths import limits, tree, values
from grader.maths.definitions import definition_of
from grader.maths.functions import FUNCTIONS
from grader.maths.numeric import calculus
from grader.maths.tree import Node
from grader.maths.values import NeedsSymbols, TooLong, Undefined, Value, shrunk

Point = dict[str, Any]
"""Names to values, `family_key`s to lists of values, and unknown functions to callables."""
Formula = Callable[[Point], Value]

_SHORT_SUM = 150
_MEMO = "#memo"
_ORDERS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_CONSTANTS: dict[str, Callable[[], Value]] = {
    "pi": arb.pi,
    "e": arb.const_e,
    "oo": arb.pos_inf,
    "true": lambda: True,
}


def _total(terms: Iterable[Value]) -> Value:
    total = fmpq(0)
    for term in terms:
        total = shrunk(total + term)
    return total


def _product(factors: Iterable[Value]) -> Value:
    return reduce(lambda product, factor: shrunk(product * factor), factors, fmpq(1))


_REDUCERS: dict[str, Callable[[list[Value]], Value]] = {
    "sum": _total,
    "prod": _product,
    "max": lambda items: values.maximum(*items),
    "min": lambda items: values.minimum(*items),
    "median": lambda items: values.median(*items),
}


class Evaluator:
    """Compiles the formulas of one comparison, which share one allowance of work."""

    def __init__(self) -> None:
        self.renew()
        self.patient = False
        """Whether a sum up to a name may be long. Ordinary probes skip long ones."""
        self.approximate = False
        """Whether a formula holds an integral or an infinite sum."""
        self._bound: list[str] = []

    def renew(self) -> None:
        self.steps = limits.STEPS
        self.calculus_steps = limits.CALCULUS_STEPS

    def compile(self, node: Node) -> Formula:
        formula: Formula = _COMPILERS[node.op](self, node)
        return formula

    def _number(self, node: Node) -> Formula:
        value = tree.literal_value(node.label)
        return lambda _: value

    def _name(self, node: Node) -> Formula:
        return operator.itemgetter(str(node.label))

    def _constant(self, node: Node) -> Formula:
        constant = _CONSTANTS[node.label]
        return lambda _: constant()

    def _member(self, node: Node) -> Formula:
        key, index = tree.family_key(node.label), self.compile(node.args[0])
        zeroth = tree.zeroth_name(node.label)

        def member(point: Point) -> Value:
            members, position = point[key], values.as_integer(index(point))
            if position == 0 and zeroth in point:
                return point[zeroth]
            if position is None or not 0 < position <= len(members):
                raise Undefined
            return members[position - 1]

        return member

    def _neg(self, node: Node) -> Formula:
        operand = self.compile(node.args[0])
        return lambda point: -operand(point)

    def _add(self, node: Node) -> Formula:
        if len(node.args) == 2 and node.args[1].op == "neg":
            a, b = self.compile(node.args[0]), self.compile(node.args[1].args[0])
            return lambda point: a(point) - b(point)
        a, b, *rest = terms = [self.compile(arg) for arg in node.args]
        if not rest:
            return lambda point: a(point) + b(point)
        return lambda point: _total([term(point) for term in terms])

    def _mul(self, node: Node) -> Formula:
        a, b, *rest = factors = [self.compile(arg) for arg in node.args]
        if not rest:
            return lambda point: a(point) * b(point)
        if len(rest) == 1:
            c = rest[0]
            return lambda point: a(point) * b(point) * c(point)
        return lambda point: _product([factor(point) for factor in factors])

    def _div(self, node: Node) -> Formula:
        top, bottom = map(self.compile, node.args)
        divide = values.divide
        return lambda point: divide(top(point), bottom(point))

    def _pow(self, node: Node) -> Formula:
        base, exponent = map(self.compile, node.args)
        if node.args[0] == tree.E:
            return lambda point: values.exp(exponent(point))
        if node.args[1] == tree.TWO:
            return lambda point: shrunk((value := base(point)) * value)
        fixed = not tree.free_names(node.args[1])
        return lambda point: values.power(base(point), exponent(point), fixed)

    def _call(self, node: Node) -> Formula:
        function = _implementation(str(node.label))
        first, *rest = args = [self.compile(arg) for arg in node.args]
        if not rest:
            return lambda point: function(first(point))
        return lambda point: function(*[arg(point) for arg in args])

    def _apply(self, node: Node) -> Formula:
        name = node.label.rstrip("'")
        first, *rest = (self.compile(arg) for arg in node.args)

        def apply(point: Point, order: int, at: Value) -> Value:
            if order:
                return self._differentiate(lambda x: apply(point, order - 1, x), at, 20)
            return point[name](point, at, *(arg(point) for arg in rest))

        return lambda point: apply(point, len(node.label) - len(name), first(point))

    def _relation(self, node: Node) -> Formula:
        left, right = map(self.compile, node.args)
        orders = _ORDERS[node.label]
        return lambda point: values.side_of_kink(left(point) - right(point)) in orders

    def _logic(self, node: Node) -> Formula:
        parts, combine = list(map(self.compile, node.args)), all if node.op == "and" else any
        return lambda point: combine(part(point) for part in parts)

    def _indicator(self, node: Node) -> Formula:
        condition = self.compile(node.args[0])
        return lambda point: fmpq(int(condition(point)))

    def _piecewise(self, node: Node) -> Formula:
        parts = list(map(self.compile, node.args))
        cases = list(zip(parts[::2], parts[1::2], strict=True))

        def piecewise(point: Point) -> Value:
            for value, condition in cases:
                if condition(point):
                    return value(point)
            raise Undefined

        return piecewise

    def _body(self, node: Node) -> tuple[Callable[[Point], calculus.Curve], int]:
        """The body as a function of its bound name, and the cost of one evaluation."""
        variable = str(node.label)
        self._bound.append(variable)
        body = self.compile(node.args[0])
        self._bound.pop()

        def curve_at(point: Point) -> calculus.Curve:
            inner = {_MEMO: {}, **point}

            def curve(value: Value) -> Value:
                inner[variable] = value
                return body(inner)

            return curve

        return curve_at, sum(1 for _ in tree.walk(node.args[0]))

    def _big(self, node: Node) -> Formula:
        curve_at, cost = self._body(node)
        low, high = map(self.compile, node.args[1:])
        reducer = _REDUCERS[node.op]
        fixed = not any(map(tree.free_names, node.args[1:]))
        self.approximate |= node.args[2] == tree.INFINITY

        def big(point: Point) -> Value:
            curve, start, stop = curve_at(point), low(point), high(point)
            if calculus.is_infinite(start) or calculus.is_infinite(stop):
                return self._series(node.op, curve, start, cost)
            first, last = values.as_integer(start), values.as_integer(stop)
            if first is None or last is None or (last < first and node.op not in ("sum", "prod")):
                raise Undefined
            work = max(last - first + 1, 0) * cost
            if work > self.steps or (last - first > _SHORT_SUM and not (fixed or self.patient)):
                raise TooLong
            self.steps -= work
            return reducer([curve(fmpq(index)) for index in range(first, last + 1)])

        return self._remembered(node, big)

    def _series(self, op: str, curve: calculus.Curve, start: Value, cost: int) -> Value:
        first = values.as_integer(start)
        if op != "sum" or first is None:
            raise NeedsSymbols
        counted = self._counted(curve, cost)
        return calculus.series(lambda index: counted(fmpq(index)), first)

    def _integral(self, node: Node) -> Formula:
        self.approximate = True
        if len(node.args) == 1 or _kinks_away_from_zero(node.args[0], node.label):
            return self._limit(node)
        curve_at, cost = self._body(node)
        low, high = map(self.compile, node.args[1:])

        def integral(point: Point) -> Value:
            return calculus.integral(self._counted(curve_at(point), cost), low(point), high(point))

        return self._remembered(node, integral)

    def _derivative(self, node: Node) -> Formula:
        curve_at, cost = self._body(node)
        return lambda point: self._differentiate(curve_at(point), point[node.label], cost)

    def _differentiate(self, curve: calculus.Curve, at: Value, cost: int) -> Value:
        if ctx.prec > limits.PRECISION_BITS // 2:
            raise NeedsSymbols
        return calculus.derivative(self._counted(curve, cost * ctx.prec // values.START_BITS), at)

    def _limit(self, node: Node) -> Formula:
        def unsettled(_: Point) -> Value:
            raise NeedsSymbols

        return unsettled

    def _counted(self, curve: calculus.Curve, cost: int) -> calculus.Curve:
        def counted(value: Value) -> Value:
            self.calculus_steps -= cost
            if self.calculus_steps < 0:
                raise NeedsSymbols
            return curve(value)

        return counted

    def _remembered(self, node: Node, formula: Formula) -> Formula:
        """Work out a constant sum once, and the mean inside a sum once for each point."""
        names = tree.free_names(node)
        if names and (not self._bound or names.intersection(self._bound)):
            return formula
        constant: dict[object, Value] = {}

        def remembered(point: Point) -> Value:
            memo, key = point[_MEMO] if names else constant, (formula, ctx.prec)
            if key not in memo:
                memo[key] = formula(point)
            return memo[key]

        return remembered


_COMPILERS: dict[str, Callable[[Evaluator, Node], Formula]] = {
    "number": Evaluator._number,
    "name": Evaluator._name,
    "constant": Evaluator._constant,
    "member": Evaluator._member,
    "neg": Evaluator._neg,
    "add": Evaluator._add,
    "mul": Evaluator._mul,
    "div": Evaluator._div,
    "pow": Evaluator._pow,
    "call": Evaluator._call,
    "apply": Evaluator._apply,
    "relation": Evaluator._relation,
    "indicator": Evaluator._indicator,
    "piecewise": Evaluator._piecewise,
    "integral": Evaluator._integral,
    "derivative": Evaluator._derivative,
    "limit": Evaluator._limit,
    **dict.fromkeys(tree.BIG_OPERATORS, Evaluator._big),
    **dict.fromkeys(("and", "or"), Evaluator._logic),
}


@cache
def _implementation(function: str) -> Callable[..., Value]:
    direct = FUNCTIONS[function].evaluate
    if direct:
        return direct
    formula = Evaluator().compile(definition_of(function))
    return lambda x, y=None: formula({"x": x, "y": y})


def _kinks_away_from_zero(integrand: Node, variable: str) -> bool:
    """Quadrature splits its range at 0, and could step over any other change of formula."""
    origin = {tree.name(variable), tree.ZERO}
    return any(
        (part.op == "relation" or (part.op == "call" and changes_formula(part.label)))
        and variable in tree.free_names(part)
        and not (origin.issuperset(part.args) and part.label not in ("floor", "ceil"))
        for part in tree.walk(integrand)
    )


@cache
def changes_formula(function: str) -> bool:
    row = FUNCTIONS[function]
    if row.evaluate:
        return bool(row.kinks)
    return any(
        p.op == "call" and changes_formula(p.label) for p in tree.walk(definition_of(function))
    )


def value_of(node: Node, point: Point | None = None, bits: int = values.START_BITS) -> Value:
    """One formula at one point. Raises `NoValue`."""
    with values.precision(bits):
        return Evaluator().compile(node)(point or {})

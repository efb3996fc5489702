"""Numerical integrals, infinite sums and derivatives.

Unlike the rest of ball arithmetic these estimate their error rather than bound it, so each
gives up (`NeedsSymbols`) unless it has plainly converged to more than 30 digits.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

from flint import arb, ctx, fmpq

from grader.maths.values import (
    Imprecise,
    NeedsSymbols,
    NoValue,
    Pole,
    TooLarge,
    Undefined,
    Value,
    precision,
    sign,
)

Curve = Callable[[Value], Value]

_TOLERANCE = arb(2) ** -116
_NEGLIGIBLE = arb(2) ** -130
_DIVERGENT = arb(2) ** 64
_QUADRATURE_BITS = 512
_COARSEST, _FINEST, _REACH = 2, 8, 7
_FAR_TERM, _FARTHER_TERM = 2**12, 2**18


def derivative(curve: Curve, at: Value) -> arb:
    """Central differences with two step sizes, at twice the working precision."""
    if type(at) is arb and not at.is_exact():
        return derivative(curve, at.lower()).union(derivative(curve, at.upper()))
    step = fmpq(1, 2 ** (ctx.prec // 2 + 16))
    with precision(2 * ctx.prec):
        curve(at)
        near, far = (arb(curve(at + h) - curve(at - h)) / (2 * h) for h in (step, 2 * step))
    return near + arb(0, abs(near - far).upper() * 4)


def series(term: Callable[[int], Value], start: int) -> arb:
    """A sum to infinity whose terms fall at least geometrically."""
    far = _size(term, start + _FAR_TERM)
    if far > _NEGLIGIBLE:
        diverges = far > 1 and not _size(term, start + _FARTHER_TERM) < far
        raise Undefined if diverges else NeedsSymbols
    total, scale, quiet = arb(0), arb(0), 0
    for index in range(start, start + _FAR_TERM):
        value = arb(term(index))
        total += value
        scale += abs(value)
        quiet = quiet + 1 if abs(value) < scale * _NEGLIGIBLE else 0
        if quiet == 16 and not far > scale * _NEGLIGIBLE:
            return total + arb(0, (scale * _TOLERANCE).upper())
    raise NeedsSymbols


def _size(term: Callable[[int], Value], index: int) -> arb:
    try:
        return abs(arb(term(index))).upper()
    except Imprecise:
        raise NeedsSymbols from None
    except TooLarge:
        return arb.pos_inf()


def integral(curve: Curve, low: Value, high: Value) -> Value:
    """Double-exponential quadrature, which copes with infinite ranges and singular ends."""
    if low == high:
        return fmpq(0)
    if low > high:
        return -integral(curve, high, low)
    ends = [low, fmpq(0), high] if low < 0 < high else [low, high]
    # Nodes crowd against the ends, and only zero and infinity keep them apart at any precision.
    crowded = any(end != 0 and not is_infinite(end) for end in ends)
    with precision(max(ctx.prec, _QUADRATURE_BITS if crowded else 0)):
        return sum(_piece(_transformed(curve, a, b)) for a, b in pairwise(ends))


def _transformed(curve: Curve, low: Value, high: Value) -> Callable[[int, int], Value]:
    """The integrand over the whole line, as a function of a node's number and level."""
    finite_low, finite_high = arb(low).is_finite(), arb(high).is_finite()

    def weighted(index: int, level: int) -> Value:
        distance, slope = _node(index, level)
        if finite_low and finite_high:
            share = distance / (1 + distance)
            width = high - low
            return arb(curve(low + width * share)) * width * share * slope / (1 + distance)
        return arb(curve(low + distance if finite_low else high - distance)) * distance * slope

    return weighted


@lru_cache(maxsize=8192)
def _node(index: int, level: int) -> tuple[arb, arb]:
    with precision(_QUADRATURE_BITS):
        sinh, cosh = (arb(index) / 2**level).sinh_cosh()
        return (sinh * arb.pi() / 2).exp(), cosh * arb.pi() / 2


def _piece(weighted: Callable[[int, int], Value]) -> Value:
    try:
        centre = weighted(0, _COARSEST)
        left, right = (list(_outwards(weighted, step, abs(centre))) for step in (-1, 1))
        values = [centre, *left, *right]
        total, scale = sum(values, arb(0)), sum(map(abs, values), arb(0)) / 2**_COARSEST
        for level in range(_COARSEST + 1, _FINEST + 1):
            spread = 2 ** (level - _COARSEST)
            fresh = range(1 - len(left) * spread, len(right) * spread, 2)
            previous = total / 2 ** (level - 1)
            total += sum(weighted(index, level) for index in fresh)
            if abs(total / 2**level - previous) <= scale * _TOLERANCE:
                return total / 2**level + arb(0, (scale * _TOLERANCE).upper())
    except Pole:
        raise NeedsSymbols from None
    except Undefined:
        raise
    except NoValue:
        raise NeedsSymbols from None
    raise NeedsSymbols


def _outwards(weighted: Callable[[int, int], arb], step: int, scale: arb) -> Iterator[arb]:
    """The coarsest nodes on one side, as far as they matter."""
    start, latest = scale, [scale]
    for index in range(step, step * _REACH * 2**_COARSEST, step):
        try:
            latest.append(weighted(index, _COARSEST))
        except TooLarge:
            break
        scale += abs(latest[-1])
        yield latest[-1]
        if abs(index) > 2**_COARSEST and abs(latest[-1]) <= scale * _NEGLIGIBLE:
            return
    growing = all(a != 0 and b / a > 1 for a, b in pairwise(latest[-4:]))
    raise Undefined if growing and abs(latest[-1]) > start * _DIVERGENT else NeedsSymbols


def is_infinite(value: Value) -> int:
    """1 or -1 for an infinity, else 0."""
    return sign(value) if type(value) is arb and not value.is_finite() else 0

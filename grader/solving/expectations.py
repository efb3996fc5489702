"""Expectations under a distribution, and of statistics of an independent sample."""

from collections.abc import Callable
from math import prod

import sympy as sp
from sympy.utilities.iterables import multiset_partitions

Moment = Callable[[int], sp.Expr]


def expectation(
    body: sp.Expr, density: sp.Expr, support: tuple[sp.Symbol, object, object]
) -> sp.Expr:
    """Over `(x, low, high)`: a sum if `x` is an integer, and otherwise an integral."""
    over = sp.summation if support[0].is_integer else sp.integrate
    return sp.factor(over(body * density, support))


def sample_expectation(statistic: sp.Expr, x: sp.IndexedBase, moment: Moment) -> sp.Expr:
    """Of a polynomial in sums of powers of `x[i]`, where `moment(k)` is E[X^k] for one draw."""
    sums = sorted(statistic.atoms(sp.Sum), key=sp.default_sort_key)
    names = [sp.Dummy() for _ in sums]
    polynomial = sp.Poly(statistic.xreplace(dict(zip(sums, names, strict=True))), *names)
    result = sp.S.Zero
    for counts, coefficient in polynomial.terms():
        factors = [one for one, count in zip(sums, counts, strict=True) for _ in range(count)]
        result += coefficient * _of_product(factors, x, moment)
    return sp.factor(result)


def sample_variance(statistic: sp.Expr, x: sp.IndexedBase, moment: Moment) -> sp.Expr:
    second, first = (sample_expectation(statistic**power, x, moment) for power in (2, 1))
    return sp.factor(second - first**2)


def _of_product(sums: list[sp.Sum], x: sp.IndexedBase, moment: Moment) -> sp.Expr:
    """Group the terms by which of the sums pick the same draw."""
    if not sums:
        return sp.S.One
    if len({one.limits[0][1:] for one in sums}) > 1:
        raise ValueError("the sums must all run over the same draws")
    powers = [_power(one, x) for one in sums]
    _, low, high = sums[0].limits[0]
    return sum(
        prod(
            (high - low + 1 - taken) * moment(sum(powers[member] for member in group))
            for taken, group in enumerate(groups)
        )
        for groups in multiset_partitions(len(sums))
    )


def _power(one: sp.Sum, x: sp.IndexedBase) -> int:
    base, exponent = one.function.as_base_exp()
    if base != x[one.variables[0]] or not (exponent.is_Integer and exponent > 0):
        raise ValueError(f"{one} is not a sum of powers of {x}")
    return int(exponent)

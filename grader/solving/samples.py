"""Sums and other statistics of a sample, whose members are written `x[i]`."""

import sympy as sp

from grader.maths.symbolic.sympy_bridge import over_sample

i = sp.Symbol("i", integer=True)


def total(body: sp.Expr, n: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
    """The sum from 1 to `n`, term by term, with whatever is free of the index taken outside."""
    result = sp.S.Zero
    for term in sp.Add.make_args(sp.expand_mul(body, deep=False)):
        factor, rest = term.as_independent(index, as_Add=False)
        result += factor * (n if rest == 1 else sp.Sum(rest, (index, 1, n)))
    return result


def mean(body: sp.Expr, n: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
    return total(body, n, index) / n


def product(body: sp.Expr, n: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
    return sp.Product(body, (index, 1, n))


def largest(body: sp.Expr, n: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
    return over_sample("max", body, (index, 1, n))


def smallest(body: sp.Expr, n: sp.Expr, index: sp.Symbol = i) -> sp.Expr:
    return over_sample("min", body, (index, 1, n))

"""Upper bounds on P(X >= threshold), for a threshold above the mean."""

import sympy as sp


def markov_bound(mean: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    """For a nonnegative X."""
    return mean / threshold


def chebyshev_bound(mean: sp.Expr, variance: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    """The two-sided form."""
    return variance / _gap(mean, threshold) ** 2


def cantelli_bound(mean: sp.Expr, variance: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    """The one-sided form of Chebyshev's inequality."""
    return variance / (variance + _gap(mean, threshold) ** 2)


def chernoff_bound(mean: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    """exp(-δ²μ/3), for a sum of independent zeros and ones and a threshold of (1 + δ)μ."""
    delta = _gap(mean, threshold) / mean
    if (delta - 1).is_positive:
        raise ValueError(
            "this form of Chernoff's bound needs a threshold of at most twice the mean"
        )
    return sp.exp(-(delta**2) * mean / 3)


def _gap(mean: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    if (gap := sp.sympify(threshold - mean)).is_nonpositive:
        raise ValueError("the threshold must be above the mean")
    return gap

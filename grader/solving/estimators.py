"""Moments of named distributions, and how far an estimator lands from its target."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from grader.solving.expectations import Moment, sample_expectation
from grader.solving.samples import i, total

t = sp.Symbol("t", real=True)


class Accuracy(NamedTuple):
    bias: sp.Expr
    variance: sp.Expr

    @staticmethod
    def of(first_moment: sp.Expr, second_moment: sp.Expr, target: sp.Expr) -> "Accuracy":
        return Accuracy(
            sp.factor(first_moment - target), sp.factor(second_moment - first_moment**2)
        )

    @property
    def mean_squared_error(self) -> sp.Expr:
        return sp.factor(self.bias**2 + self.variance)

    def vanishes(self, n: sp.Symbol) -> bool:
        """Whether the mean squared error tends to 0.

        That makes any estimator consistent, and a bounded one is consistent only then.
        """
        return bool(sp.limit(self.mean_squared_error, n, sp.oo) == 0)


def accuracy(statistic: sp.Expr, target: sp.Expr, x: sp.IndexedBase, moment: Moment) -> Accuracy:
    """Of a polynomial in sums of powers of `x[i]`, where `moment(k)` is E[X^k] for one draw."""
    first, second = (sample_expectation(statistic**power, x, moment) for power in (1, 2))
    return Accuracy.of(first, second, target)


def moments(generating_function: sp.Expr) -> Moment:
    """E[X^k], from E[exp(t*X)] written in this module's `t`."""
    return cache(lambda k: sp.expand(generating_function.diff(t, k).subs(t, 0)))


def normal_moments(mu: sp.Expr, sigma: sp.Expr) -> Moment:
    return moments(sp.exp(mu * t + sigma**2 * t**2 / 2))


def mean_squared_deviation(x: sp.IndexedBase, n: sp.Expr) -> sp.Expr:
    """About the sample's own mean, multiplied out into sums of powers."""
    centre = sp.Dummy()
    return total(sp.expand((x[i] - centre) ** 2 / n), n).subs(centre, total(x[i], n) / n)


def closes_in(estimates: Callable[[int], Any], target: float) -> bool:
    """For a `check`: whether estimates simulated from 100 times the data land far nearer."""
    few, many = (np.mean(np.abs(estimates(n) - target)) for n in (40, 4000))
    return bool(many < few / 4)

"""Checks for the code parts of `variance-simulation`."""

from functools import partial

import numpy as np
from scipy import special

from grader.kinds.code.checking import (
    Array,
    Student,
    Wrong,
    as_numbers,
    as_pair,
    close,
    expect_close,
)


def check_draw(draw: Student) -> float:
    def sample(size: int) -> Array:
        return as_numbers(draw(size, draw.generator()), (size,), "the draws")

    if np.array_equal(sample(5), sample(5)):
        raise Wrong("fixed_seed", "Every call gives the same draws. Use the `rng` passed in.")
    draw.expect_distribution(sample(25_000), special.ndtr, "the draws")
    # Many small samples show what one large one hides, such as centring each sample.
    small = np.concatenate([sample(size) for size in (2, 1, 3) * 100])
    draw.expect_distribution(small, special.ndtr, "the draws of many calls")
    return 1.0


def check_mle(mle: Student) -> float:
    samples = [np.array([1.0, 2.0, 6.0]), np.array([-4.0, -4.0])]
    samples += [mle.rng.normal(mle.rng.uniform(-9, 9), 3, size) for size in (2, 5, 12, 400)]
    for sample in samples:
        mean, variance = as_pair(mle(sample), "mean", "variance")
        expect_close(mean, sample.mean(), "the mean")
        given = as_numbers(variance, (), "the variance")
        if not close(given, sample.var()):
            if close(given, sample.var(ddof=1)):
                raise Wrong("unbiased_variance", "That is the unbiased variance, not the MLE.")
            if close(given, sample.std()):
                raise Wrong("deviation", "That is a standard deviation, not a variance.")
        expect_close(variance, sample.var(), "the variance")
    return 1.0


def check_simulate(simulate: Student, n: int, trials: int) -> float:
    for size, count in ((n, trials), (2, 3000), (n + 4, 2000)):
        result = simulate(size, count, simulate.generator())
        estimates = as_numbers(result, (count,), "the variance estimates")
        if not simulate.remarks and np.isfinite(estimates).all():
            yours = f"Your own simulation of {count:,} trials gives"
            simulate.remarks["theory-bias"] = f"{yours} a bias of {estimates.mean() - 1:.4f}."
            simulate.remarks["theory-variance"] = f"{yours} a variance of {estimates.var():.4f}."
        # By Cochran's theorem, the size times the MLE is chi-squared.
        cdf = partial(special.chdtr, size - 1)
        simulate.expect_distribution(size * estimates.clip(0), cdf, "the estimates")
    return 1.0


def check_summary(summary: Student) -> float:
    cases = [(np.array([1.0, 2.0, 6.0]), 4.0)]
    cases += [(summary.rng.gamma(2, size=size), truth) for size, truth in ((8, 1.0), (500, 2.5))]
    for estimates, truth in cases:
        bias, variance = as_pair(summary(estimates, truth), "bias", "variance")
        expect_close(bias, estimates.mean() - truth, "the bias")
        # The statement leaves the divisor open.
        if not close(as_numbers(variance, (), "the variance"), estimates.var(ddof=1)):
            expect_close(variance, estimates.var(), "the variance")
    return 1.0


def check_histogram(histogram: Student, n: int, trials: int) -> float:
    # The figure of the last call is the one that the report shows.
    for size, count in ((n + 7, 2000), (n, trials)):
        histogram.expect_histogram(histogram.rng.chisquare(size - 1, count) / size)
    return 1.0

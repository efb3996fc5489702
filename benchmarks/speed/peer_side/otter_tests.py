"""Otter's tests of the functions of `variance-simulation`, on inputs of the sizes that ours use."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "variance-simulation"


def follows(values, cdf):
    ranks = np.arange(1, len(values) + 1) / len(values)
    return np.abs(cdf(np.sort(values)) - ranks).max() < 4 / np.sqrt(len(values))


@test_case(points=1)
def test_draw(draw):
    rng = np.random.default_rng(0)
    large = draw(25_000, rng)
    small = np.concatenate([draw(size, rng) for size in (2, 1, 3) * 100])
    from scipy.special import ndtr

    assert follows(large, ndtr) and follows(small, ndtr)


@test_case(points=2)
def test_mle(mle):
    rng = np.random.default_rng(0)
    for sample in (rng.normal(4, 3, size) for size in (3, 2, 2, 5, 12, 400)):
        assert np.allclose(mle(sample), (sample.mean(), sample.var()))


@test_case(points=2)
def test_simulate(simulate):
    for n, trials in ((5, 10_000), (2, 3000), (9, 2000)):
        estimates = simulate(n, trials, np.random.default_rng(0))
        from scipy.special import chdtr

        assert follows(n * estimates, lambda x, n=n: chdtr(n - 1, x))


@test_case(points=1)
def test_summary(bias_and_variance):
    rng = np.random.default_rng(0)
    for estimates in (rng.gamma(2, size=size) for size in (3, 8, 500)):
        expected = estimates.mean() - 1, estimates.var(ddof=1)
        assert np.allclose(bias_and_variance(estimates, 1), expected)


@test_case(points=1)
def test_histogram(histogram):
    for n, trials in ((12, 2000), (5, 10_000)):
        estimates = np.random.default_rng(0).chisquare(n - 1, trials) / n
        heights = [bar.get_height() for bar in histogram(estimates).axes[0].patches]
        assert np.array_equal(heights, np.histogram(estimates, len(heights))[0])

"""Model code for `variance-simulation`, then wrong code that the checks must catch."""

import numpy as np
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[np.float64]


def draw(n: int, rng: Generator) -> Array:
    return rng.standard_normal(n)


def mle(sample: Array) -> tuple[float, float]:
    mean = sample.mean()
    return mean, np.mean((sample - mean) ** 2)


def simulate(n: int, trials: int, rng: Generator) -> Array:
    return np.array([mle(draw(n, rng))[1] for _ in range(trials)])


def bias_and_variance(estimates: Array, true_variance: float) -> tuple[float, float]:
    return estimates.mean() - true_variance, estimates.var()


def histogram(estimates: Array) -> Figure:
    figure = Figure()
    axes = figure.subplots()
    axes.hist(estimates, bins=50, density=True)
    axes.set(xlabel="estimate of the variance", ylabel="density")
    return figure


def wrong_draw_constant(n: int, rng: Generator) -> Array:
    return np.zeros(n)


def wrong_draw_scale(n: int, rng: Generator) -> Array:
    return rng.normal(0, 1.05, n)


def wrong_draw_uniform(n: int, rng: Generator) -> Array:
    return rng.uniform(-np.sqrt(3), np.sqrt(3), n)


def wrong_draw_fixed_seed(n: int, rng: Generator) -> Array:
    return np.random.default_rng(0).standard_normal(n)


def wrong_draw_centred(n: int, rng: Generator) -> Array:
    sample = draw(n, rng)
    return sample - float(sample.mean())


def wrong_mle_unbiased(sample: Array) -> tuple[float, float]:
    return sample.mean(), sample.var(ddof=1)


def wrong_mle_deviation(sample: Array) -> tuple[float, float]:
    return sample.mean(), sample.std()


def wrong_mle_constant(sample: Array) -> tuple[float, float]:
    return 3.0, 14 / 3


def wrong_simulate_unbiased(n: int, trials: int, rng: Generator) -> Array:
    return np.asarray(rng.standard_normal((trials, n)).var(axis=1, ddof=1))


def wrong_simulate_known_mean(n: int, trials: int, rng: Generator) -> Array:
    return np.asarray((rng.standard_normal((trials, n)) ** 2).mean(axis=1))


def wrong_simulate_fixed_size(n: int, trials: int, rng: Generator) -> Array:
    return np.asarray(rng.standard_normal((trials, 5)).var(axis=1))


def wrong_simulate_one_sample(n: int, trials: int, rng: Generator) -> Array:
    return np.full(trials, mle(draw(n, rng))[1])


def wrong_summary_sign(estimates: Array, true_variance: float) -> tuple[float, float]:
    return true_variance - estimates.mean(), estimates.var()


def wrong_summary_squared_error(estimates: Array, true_variance: float) -> tuple[float, float]:
    return estimates.mean() - true_variance, ((estimates - true_variance) ** 2).mean().item()


def wrong_histogram_line(estimates: Array) -> Figure:
    figure = Figure()
    figure.subplots().plot(estimates[:100])
    return figure


def wrong_histogram_other_data(estimates: Array) -> Figure:
    figure = Figure()
    figure.subplots().hist(np.random.default_rng().chisquare(4, estimates.size) / 5)
    return figure

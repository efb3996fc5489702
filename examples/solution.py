"""Answers to every code part of the built-in course. Hand it in beside answers.txt."""

import math

import matplotlib.pyplot as plt
import numpy as np


# variance-simulation
def draw(n, rng):
    return rng.normal(size=n)


def mle(sample):
    mean = sum(sample) / len(sample)
    return mean, sum((x - mean) ** 2 for x in sample) / len(sample)


def simulate(n, trials, rng):
    return rng.normal(size=(trials, n)).var(axis=1)


def bias_and_variance(estimates, true_variance):
    return np.mean(estimates) - true_variance, np.var(estimates, ddof=1)


def histogram(estimates):
    figure, axes = plt.subplots()
    axes.hist(estimates, bins=40)
    axes.set_xlabel("variance estimate")
    axes.set_ylabel("trials")
    return figure


# logistic-regression
def fit(X, y):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(500):
        pull = y / (1 + np.exp(y * (X @ w + b)))
        w, b = w + pull @ X / len(y), b + pull.mean()
    return w, b


# perceptron
def train(X, y):
    w = np.zeros(X.shape[1])
    while (wrong := np.flatnonzero(y * (X @ w) <= 0)).size:
        w += y[wrong[0]] * X[wrong[0]]
    return w


# max-entropy
def max_entropy(k, mu):
    values = np.arange(1, k + 1)
    low, high = -20.0, 20.0
    for _ in range(60):
        exponent = (low + high) / 2
        weights = np.exp(exponent * (values - mu))
        low, high = (exponent, high) if weights @ (values - mu) < 0 else (low, exponent)
    return weights / weights.sum()


# candy-quality
def ecdf(samples, x):
    return sum(value <= x for value in samples) / len(samples)


# dkw-guarantee
def guarantee(samples, delta, alpha):
    margin = math.sqrt(math.log(2 / alpha) / (2 * len(samples)))
    return np.quantile(samples, delta - margin) if margin < delta else -math.inf


if __name__ == "__main__":
    estimates = simulate(5, 10_000, np.random.default_rng())
    print(bias_and_variance(estimates, 1))
    histogram(estimates)
    plt.show()

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, argmax, i, log_likelihood, maximiser
from grader.solving.estimators import accuracy, closes_in, moments, t


def solve(n: sp.Symbol, x: sp.IndexedBase, lam: sp.Symbol) -> dict[str, object]:
    fit = log_likelihood(sp.exp(-lam) * lam ** x[i] / sp.factorial(x[i]), n)
    mle = maximiser(fit, lam)
    found = accuracy(mle, lam, x, moments(sp.exp(lam * (sp.exp(t) - 1))))
    return {
        "mle": mle,
        "bias": found.bias,
        "variance": found.variance,
        "consistent": found.vanishes(n),
        "log_likelihood": fit,
    }


def check(key: Key, rng: np.random.Generator) -> None:
    x = rng.poisson(3, 12)
    key.equals("mle", argmax(lambda lam: scipy.stats.poisson.logpmf(x, lam).sum(), 0.01, 50), x=x)
    estimates = rng.poisson(3, (40_000, 7)).mean(axis=1)
    key.is_mean_of("bias", estimates - 3, n=7, lam=3)
    key.is_mean_of("variance", (estimates - estimates.mean()) ** 2, n=7, lam=3)
    key.equals("consistent", closes_in(lambda n: rng.poisson(3, (200, n)).mean(axis=1), 3))

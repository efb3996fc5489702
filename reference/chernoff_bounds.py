import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, argmax, markov_bound


def solve(
    M: sp.FunctionClass, mu: sp.Symbol, s: sp.Symbol, a: sp.Symbol, n: sp.Symbol, phi: sp.Symbol
) -> dict[str, object]:
    exponent = s * a - sp.log(M(s))
    # The mean is a sum of n independent terms Z/n, so their generating functions multiply.
    mean_mgf = sp.product(M(s / n), (sp.Dummy(integer=True), 1, n))
    # Putting n*s for s leaves a supremum over s as it is.
    mean_exponent = sp.expand_log(s * a - sp.log(mean_mgf)).subs(s, n * s)
    slope = exponent.diff(s).subs(M(s).diff(s), mu).subs(M(s), 1)
    return {
        "upper-tail": markov_bound(M(s), sp.exp(s * a)),
        "mean-mgf": mean_mgf,
        "mean-rate": sp.cancel(mean_exponent / exponent) * phi,
        "slope": slope,
    }


def check(key: Key) -> None:
    # Z is Poisson, so the total of n copies is Poisson too.
    mu, n, values = 1.5, 4, np.arange(120)

    def mgf(s: float, copies: int = 1) -> float:
        return float(scipy.stats.poisson.pmf(values, copies * mu) @ np.exp(s * values / copies))

    def rate(a: float, copies: int) -> float:
        best = argmax(lambda s: s * a - np.log(mgf(s, copies)), -2 * copies, copies)
        return float(best * a - np.log(mgf(best, copies)))

    for s in (0.3, 1.0):
        key.at_least("upper-tail", scipy.stats.poisson.sf(3, mu), M=mgf, s=s, a=4, mu=mu)
        key.equals("mean-mgf", mgf(s, n), M=mgf, s=s, n=n, mu=mu)
    # The bound is attained by a variable that always equals the threshold.
    key.equals("upper-tail", 1, M=lambda s: np.exp(2 * s), s=0.7, a=2, mu=2)
    for a in (0.5, 3.0):
        key.equals("mean-rate", rate(a, n), phi=rate(a, 1), n=n)
        step = 1e-5
        rise = 2 * step * a - np.log(mgf(step) / mgf(-step))
        key.equals("slope", rise / (2 * step), a=a, mu=mu)

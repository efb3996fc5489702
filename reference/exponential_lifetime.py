import scipy
import sympy as sp

from grader.solving import Key


def solve(lam: sp.Symbol, x: sp.Symbol, delta: sp.Symbol) -> dict[str, object]:
    # The rate is a constant hazard, and the survival function decays by its integral.
    hazard_so_far = sp.integrate(lam, (x, 0, x))
    (guarantee,) = sp.solve(hazard_so_far + sp.log(1 - delta), x, simplify=False)
    return {
        "cdf": 1 - sp.exp(-hazard_so_far),
        "density": lambda cdf: cdf.diff(x),
        "guarantee": guarantee,
    }


def check(key: Key) -> None:
    for lam, x, delta in ((0.4, 3.0, 0.05), (2.5, 0.3, 0.7)):
        lifetime = scipy.stats.expon(scale=1 / lam)
        key.equals("cdf", lifetime.cdf(x), lam=lam, x=x)
        key.equals("density", lifetime.pdf(x), lam=lam, x=x)
        key.equals("guarantee", lifetime.isf(1 - delta), lam=lam, delta=delta)

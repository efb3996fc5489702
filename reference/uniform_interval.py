import scipy
import sympy as sp

from grader.solving import Key


def solve(a: sp.Symbol, x: sp.Symbol) -> dict[str, object]:
    share = sp.Interval(0, x).measure / sp.Interval(0, a).measure
    return {"cdf": share, "density": lambda cdf: cdf.diff(x)}


def check(key: Key) -> None:
    for a, x in ((3, 0.7), (0.4, 0.3)):
        key.equals("cdf", scipy.stats.uniform.cdf(x, scale=a), a=a, x=x)
        key.equals("density", scipy.stats.uniform.pdf(x, scale=a), a=a, x=x)

import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, maximiser


def solve(k: sp.Symbol, i: sp.Symbol, lam: sp.Symbol) -> dict[str, object]:
    chance, nu = sp.Symbol("p", positive=True), sp.Symbol("nu", real=True)
    # The terms of the Lagrangian that hold the chance of the value i.
    peak = maximiser(-chance * sp.log(chance) + lam * i * chance + nu * chance, chance)
    _, weight = sp.expand(peak).as_independent(i)
    j = sp.Symbol("j", integer=True)
    return {"pmf": weight / sp.Sum(weight.subs(i, j), (j, 1, k))}


def check(key: Key) -> None:
    for k, lam in ((5, 0.4), (3, -0.7)):
        values = np.arange(1, k + 1)
        pmf = np.array([key.value("pmf", k=k, i=i, lam=lam) for i in range(1, k + 1)])
        moments = [1, pmf @ values]
        best = scipy.optimize.minimize(
            lambda p: -scipy.special.entr(p).sum(),
            np.full(k, 1 / k),
            method="SLSQP",
            bounds=[(1e-9, 1)] * k,
            constraints=scipy.optimize.LinearConstraint([np.ones(k), values], moments, moments),
            tol=1e-14,
        ).x
        key.holds("pmf", np.allclose(pmf, best, atol=1e-5), "its entropy is greatest for its mean")
        key.holds("pmf", np.allclose(np.diff(np.log(best)), lam, atol=1e-3), "its tilt is lambda")

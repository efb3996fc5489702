import sympy as sp


def solve(n: sp.Symbol, x: sp.IndexedBase, theta: sp.Symbol) -> dict[str, object]:
    i = sp.Symbol("i", integer=True)
    total = sp.Sum(x[i], (i, 1, n))
    log_likelihood = total * sp.log(theta) - n * theta
    (estimator,) = sp.solve(log_likelihood.diff(theta), theta)
    return {"log-likelihood": log_likelihood, "estimator": estimator}

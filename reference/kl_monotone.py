import scipy
import sympy as sp

from grader.solving import Key


def solve(p: sp.Symbol) -> dict[str, object]:
    truth = (p, 1 - p)

    def divergence(empirical: tuple[int, int]) -> sp.Expr:
        pairs = zip(empirical, truth, strict=True)
        return sum(share * (sp.log(share) - sp.log(chance)) for share, chance in pairs if share)

    return {"one-draw": p * divergence((1, 0)) + (1 - p) * divergence((0, 1))}


def check(key: Key) -> None:
    for p in (0.15, 0.6):
        divergences = [scipy.stats.entropy([draw, 1 - draw], [p, 1 - p]) for draw in (0, 1)]
        key.equals("one-draw", scipy.stats.bernoulli.pmf([0, 1], p) @ divergences, p=p)

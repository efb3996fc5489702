from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import Any

import independence_rules_witness as witness
import numpy as np
import scipy
import sympy as sp

from grader.solving import Key
from grader.solving.independence import as_latex, proof_by_rules

Claims = dict[str, dict[str, Any]]


def solve(claims: Claims) -> dict[str, object]:
    solved: dict[str, object] = {}
    proved = []
    for label, claim in claims.items():
        if proof := proof_by_rules(claim["premises"], claim["conclusion"]):
            proved.append(label)
            solved[f"proof-{label}"] = proof
        else:
            # The rules are not complete, so only a counterexample shows that a claim is false.
            rows = next(t for t in parity_tables() if witness.check(t, {label: claim}) is True)
            solved["counterexample"] = sp.Matrix(rows)
        solved[f"premises_{label}"] = as_latex(*claim["premises"])
        solved[f"conclusion_{label}"] = as_latex(claim["conclusion"])
    return {**solved, "holds": ", ".join(proved)}


def parity_tables() -> Iterator[witness.Rows]:
    """Fair bits, except that some of them must have an even sum."""
    outcomes = list(product((0, 1), repeat=4))
    for tied in reversed(outcomes):
        kept = [bits for bits in outcomes if np.dot(bits, tied) % 2 == 0]
        yield [[*map(Fraction, bits), Fraction(1, len(kept))] for bits in kept]


def check(key: Key, claims: Claims) -> None:
    """In terms of entropy, an independence says that a mutual information is 0."""
    table = key.value("counterexample")
    entropies = np.array([entropy(table, subset) for subset in range(16)])
    shannon = [information([one], [one], [v for v in range(4) if v != one]) for one in range(4)]
    for one, other in combinations(range(4), 2):
        rest = [v for v in range(4) if v not in (one, other)]
        shannon += [information([one], [other], given) for given in ([], rest[:1], rest[1:], rest)]
    implied, refuted = set(), set()
    for label, claim in claims.items():
        premises = sum(information(*witness.columns(premise)) for premise in claim["premises"])
        conclusion = information(*witness.columns(claim["conclusion"]))
        most = scipy.optimize.linprog(
            -conclusion, np.vstack([-np.array(shannon), premises]), np.zeros(29), bounds=(0, 1)
        )
        if -most.fun < 1e-9:
            implied.add(label)
        if premises @ entropies < 1e-9 < conclusion @ entropies:
            refuted.add(label)
    key.equals("holds", implied)
    is_distribution = table[:, -1].min() >= 0 and np.isclose(table[:, -1].sum(), 1)
    key.holds("counterexample", is_distribution and bool(refuted), "it refutes a claim")


def information(left: list[int], right: list[int], given: list[int]) -> np.typing.NDArray[Any]:
    """Its coefficient for the entropy of each subset of the variables, numbered in binary."""
    coefficients = np.zeros(16)
    for group, sign in ((left, 1), (right, 1), (left + right, -1), ([], -1)):
        coefficients[sum(1 << column for column in {*group, *given})] += sign
    return coefficients


def entropy(table: np.typing.NDArray[Any], subset: int) -> float:
    kept = [subset >> column & 1 for column in range(4)]
    _, outcomes = np.unique(table[:, :4] * kept, axis=0, return_inverse=True)
    return float(scipy.special.entr(np.bincount(outcomes.ravel(), table[:, -1])).sum())

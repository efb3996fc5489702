"""Conditional independence: what its rules give in one step, and a search for whole proofs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

Variables = frozenset[str]

GIVEN, SYMMETRY = "given", "symmetry"
DECOMPOSITION, WEAK_UNION, CONTRACTION = RULES = ("decomposition", "weak union", "contraction")
MOST_VARIABLES = 6
"""The search may visit every statement, and each further variable makes four times as many."""


class Independence(NamedTuple):
    left: Variables
    right: Variables
    given: Variables

    @property
    def both_ways(self) -> tuple[Independence, Independence]:
        return self, Independence(self.right, self.left, self.given)

    def written(self, order: Sequence[str], latex: bool = False) -> str:
        left, right, given = (",".join(sorted(group, key=order.index)) for group in self)
        sign, bar = (r"\perp", r"\mid") if latex else ("_|_", "|")
        return f"{left} {sign} {right}" + f" {bar} {given}" * bool(given)


class Inference(NamedTuple):
    conclusion: Independence
    rule: str
    sources: tuple[Independence, ...]


def with_symmetry(statements: Iterable[Independence]) -> set[Independence]:
    return {way for statement in statements for way in statement.both_ways}


def inferences(known: Collection[Independence]) -> Iterator[Inference]:
    """All that one rule gives from these statements, which must be known both ways round."""
    for source in known:
        left, right, given = source
        for kept_left in _subsets(left):
            for kept_right in _subsets(right):
                if rest := (left - kept_left) | (right - kept_right):
                    dropped = Independence(kept_left, kept_right, given)
                    yield Inference(dropped, DECOMPOSITION, (source,))
                    yield Inference(dropped._replace(given=given | rest), WEAK_UNION, (source,))
        for moved in _subsets(given):
            if (partner := Independence(left, moved, given - moved)) in known:
                joined = partner._replace(right=right | moved)
                yield Inference(joined, CONTRACTION, (source, partner))


def find_proof(premises: Iterable[Independence], claim: Independence) -> list[Inference] | None:
    """A short proof, which is empty if the claim is a premise. None if the rules give none."""
    proofs: dict[Independence, list[Inference]] = {
        way: [] for premise in premises for way in premise.both_ways
    }
    while claim not in proofs:
        found: dict[Independence, list[Inference]] = {}
        for inference in inferences(proofs):
            if inference.conclusion not in proofs:
                earlier = (step for source in inference.sources for step in proofs[source])
                proof = [*dict.fromkeys(earlier), inference]
                for way in inference.conclusion.both_ways:
                    found[way] = min(found.get(way, proof), proof, key=len)
        if not found:
            return None
        proofs |= found
    proof = proofs[claim]
    return [*proof[:-1], proof[-1]._replace(conclusion=claim)] if proof else []


def _subsets(variables: Variables) -> Iterator[Variables]:
    """The nonempty ones, in an order that is the same on every run."""
    for size in range(1, len(variables) + 1):
        yield from map(frozenset, combinations(sorted(variables), size))

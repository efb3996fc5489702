"""Proofs of conditional independence, for statements written as `X _|_ Y,W | Z`."""

from collections.abc import Sequence

from grader.maths.independence import find_proof
from grader.maths.notation.proof_steps import read_statement, variables_in
from grader.solving.answers import Solved


def proof_by_rules(premises: Sequence[str], claim: str) -> Solved | None:
    """The answer to a `rules` part, with its premises and claim. None if there is no proof."""
    variables = variables_in([*premises, claim])
    known = [read_statement(premise, variables) for premise in premises]
    if not (proof := find_proof(known, read_statement(claim, variables))):
        return None
    lines = [f"{step.conclusion.written(variables)} by {step.rule}" for step in proof]
    return Solved(lines, {"premises": list(premises), "claim": claim})


def as_latex(*statements: str) -> str:
    variables = variables_in(statements)
    written = (
        read_statement(text, variables).written(variables, latex=True) for text in statements
    )
    return r" \ \text{ and } \ ".join(written)

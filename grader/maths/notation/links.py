"""One value, perhaps written in several equal forms: `9/16 = 0.5625`."""

from itertools import pairwise

from grader.errors import InputError
from grader.maths.notation.brackets import (
    between,
    is_group,
    paired_bars,
    split,
    top_level,
    whole_span,
)
from grader.maths.notation.builder import hedging
from grader.maths.notation.decimal_commas import with_decimal_commas
from grader.maths.notation.dressing import required, undressed
from grader.maths.notation.labels import HEDGES, is_label, without_labels
from grader.maths.notation.parser import parse
from grader.maths.notation.provisos import without_proviso
from grader.maths.notation.scanner import Tokens
from grader.maths.scope import Scope
from grader.maths.tree import Node

_JOINTS = ("PLUS", "MINUS", "TIMES", "OVER", "POWER")
_EQUALS = ("=", "≈")
_CONDITIONALS = ("if", "for")
_WORKING = ("so", "hence", "thus", "therefore", "=>", "where", "since", "because")


def links(source: str | Tokens, scope: Scope) -> list[Tokens]:
    """The forms that are said to be equal, after any labels."""
    tokens = undressed(source)
    if not any(token.type in ("RELATION", "COLON") for token in tokens):
        return [tokens]
    if is_group(aside := tokens[max(index for index, _ in top_level(tokens)) :]):
        restated = aside[1].text in _EQUALS  # As in `9/16 (= 0.5625)`.
        tokens = [*tokens[: -len(aside)], *aside[1:-1]] if restated else tokens
    tokens = without_labels(tokens, scope)
    outside = list(top_level(tokens))
    if any(token.text in _CONDITIONALS for _, token in outside):
        return [tokens]
    for _, token in outside:
        if token.text in HEDGES:
            raise hedging(token)
        if token.text in _WORKING and token.gap:
            raise InputError("working_shown", "Give only the final answer here.", token.span)
    cuts = [index for index, token in outside if token.type == "RELATION"]
    if cuts and _bounds_a_name(tokens[cuts[-1] :], scope):
        tokens = tokens[: cuts.pop()]
    for sign in (tokens[cut] for cut in cuts if tokens[cut].text not in _EQUALS):
        message = f"Give the value alone, without this {sign.text}."
        raise InputError("unexpected_relation", message, sign.span)
    return [required(undressed(part), tokens) for part in between(tokens, cuts)]


def _bounds_a_name(ending: Tokens, scope: Scope) -> bool:
    """A label at the far end, as in `... <= n` or `... < ∞`."""
    return len(ending) == 2 and ending[0].text in ("<", "<=", ">=") and is_label(ending[1:], scope)


def read_links(source: str | Tokens, scope: Scope) -> list[Node]:
    """One formula, perhaps written in several equal forms."""
    tokens, cases = without_proviso(undressed(source), scope)
    forms = [_read_single(part, scope) for part in links(tokens, scope)]
    return [Node("piecewise", (form, *cases)) for form in forms] if cases else forms


def _read_single(tokens: Tokens, scope: Scope) -> Node:
    types = {token.type for token in tokens}
    if "COMMA" in types:
        tokens = with_decimal_commas(tokens)
    if "NEWLINE" in types:
        _check_one_formula(tokens)
    return parse(tokens, scope)


def _check_one_formula(tokens: Tokens) -> None:
    """A formula may run on to the next line only at an operator. Two lines may be two answers."""
    for before, after in pairwise(filter(None, split(paired_bars(tokens), ("NEWLINE",)))):
        if before[-1].type not in _JOINTS and after[0].type not in _JOINTS:
            message = (
                "This line follows a complete answer. Join the two with an operator or =, "
                "or start it with # if it is a comment."
            )
            raise InputError("extra_line", message, whole_span(after))

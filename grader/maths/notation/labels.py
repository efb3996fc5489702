"""What names the quantity asked for, before its value: `theta_hat =`, `P(X >= 4) <=`."""

from itertools import pairwise

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation.brackets import (
    is_group,
    split,
    top_level,
)
from grader.maths.notation.dressing import undressed
from grader.maths.notation.parser import parse
from grader.maths.notation.scanner import Tokens
from grader.maths.notation.vocabulary import builtin, vocabulary_of
from grader.maths.scope import Scope

_LETTERS = ("WORD", "COMMAND", "ACCENT")
HEDGES = ("or", "maybe", "either")
_NEVER_IN_LABELS = {*HEDGES, ",", "if", "for", "when", "where", "with", "so", "since", "because"}
_OPERATORS = ("E", "P", "Pr", "Var", "var", "Cov", "cov")
_TOTALS = ("sum", "prod", "mean")
_NOT_A_NAMES_FAULT = ("ambiguous_division", "too_large", "too_deep")


def without_labels(tokens: Tokens, scope: Scope) -> Tokens:
    """Drop each leading `theta_hat =`, `P(X >= 4) <=` or `Answer:`."""
    while True:
        cut = next((i for i, t in top_level(tokens) if t.type in ("RELATION", "COLON")), None)
        if cut is None or tokens[cut].text == "!=" or not is_label(undressed(tokens[:cut]), scope):
            return tokens
        if not (rest := undressed(tokens[cut + 1 :])):
            raise InputError("missing_operand", "Type the answer after this.", tokens[cut].span)
        tokens = rest


def is_label(tokens: Tokens, scope: Scope) -> bool:
    """Whether this names the quantity asked for, rather than stating a value to check."""
    if not tokens:
        return True
    if is_group(tokens) and len(cells := split(tokens[1:-1], ("COMMA",))) > 1:
        numbers = [tree.literal_value(token.text) for token in tokens if token.type == "NUMBER"]
        return numbers == sorted(numbers) and all(
            cell and (cell[0].type == "DOTS" or is_label(cell, scope)) for cell in cells
        )
    outside = [token for _, token in top_level(tokens)]
    if any(token.type == "LOGIC" or token.text in _NEVER_IN_LABELS for token in outside):
        return False
    is_sum = any(token.type in ("PLUS", "MINUS") for token in outside[1:])
    if is_sum and not any(token.text in _OPERATORS for token in outside):
        return False
    start = next((token for token in tokens if token.type not in ("MINUS", "OPEN")), tokens[0])
    if start.type not in (*_LETTERS, "DERIVATIVE", "FRAC", "BIG"):
        return False
    try:
        node = parse(tokens, scope)
    except InputError as error:
        is_leibniz = start.text.startswith("d") and any(token.type == "OVER" for token in outside)
        is_slip = error.note in _NOT_A_NAMES_FAULT or _is_calculation(tokens, error, scope)
        return is_leibniz or not is_slip
    if node.op in ("name", "constant") or (node.op == "pow" and node.args[0].label == "sigma"):
        return node.label != "e"
    return _has_arguments(tokens, scope)


def _is_calculation(tokens: Tokens, error: InputError, scope: Scope) -> bool:
    """Whether this is a formula with a slip in it, which must not pass unchecked as a label.

    `sum(x_i)/m` and `x_i^2` are. `mu/a` and `sum(log f(x_i))` only name what is being found.
    """
    outside = [token for _, token in top_level(tokens)][:-1]
    if error.note in ("free_index", "bare_sample"):
        return any(token.type in ("POWER", "OVER", "FRAC") for token in outside)
    names = vocabulary_of(scope)
    applies = any(
        bracket.text in ("(", "[")
        and (head.text == "}" or (head.type in _LETTERS and not builtin(head.text)))
        for head, bracket in pairwise(tokens)
    )
    totals = any(token.type == "BIG" or token.text in _TOTALS for token in outside)
    return totals and not applies and any(names.family(token.text) for token in tokens)


def _has_arguments(tokens: Tokens, scope: Scope) -> bool:
    """`p(x)`, `p(X = x)`, `pi(1)` and `n(epsilon, delta)` would otherwise pass for products."""
    head, bracket = tokens[0].text, tokens[1:]
    inside = {token.type for token in bracket[1:-1]}
    arguments = {*_LETTERS, "COMMA", *["NUMBER"] * (head == "pi")}
    is_function = builtin(head) and not vocabulary_of(scope).declared(head)
    return is_group(bracket) and not is_function and ("RELATION" in inside or inside <= arguments)

"""What surrounds an answer without being part of it: boxes, full stops and leading labels."""

import re
from itertools import pairwise

from grader.errors import InputError
from grader.maths.notation.brackets import (
    between,
    group_end,
    is_group,
    paired_bars,
    split,
    top_level,
    type_at,
    whole_span,
)
from grader.maths.notation.builder import hedging
from grader.maths.notation.parser import parse
from grader.maths.notation.provisos import without_proviso
from grader.maths.notation.ranges import with_plain_ranges
from grader.maths.notation.scanner import Token, Tokens, scan
from grader.maths.notation.vocabulary import builtin, vocabulary_of
from grader.maths.scope import Scope
from grader.maths.tree import Node

_TRAILING = ("STOP", "NEWLINE", "SEMICOLON", "ROW", "COMMA")
_ALIGNMENTS = ("align", "aligned", "equation", "gather", "gathered", "split", "eqnarray")
_LETTERS = ("WORD", "COMMAND", "ACCENT")
_JOINTS = ("PLUS", "MINUS", "TIMES", "OVER", "POWER")
_EQUALS = ("=", "≈")
_CONDITIONALS = ("if", "for")
_HEDGES = ("or", "maybe", "either")
_NEVER_IN_LABELS = ("if", *_HEDGES)
_OPERATORS = ("E", "P", "Pr", "Var", "var", "Cov", "cov")


def undressed(source: str | Tokens) -> Tokens:
    tokens = with_plain_ranges(scan(source)) if isinstance(source, str) else source
    while tokens:
        first, last = tokens[0], tokens[-1]
        if last.type in _TRAILING or (last.type == "DOTS" and _ends_in_decimal(tokens[:-1])):
            tokens = tokens[:-1]
        elif first.type == "NEWLINE":
            tokens = tokens[1:]
        elif first.type == "BOXED" and is_group(tokens[1:]):
            tokens = tokens[2:-1]
        elif first.type == "BEGIN" and first.text in _ALIGNMENTS and is_group(tokens):
            inside = tokens[1:-1]
            marks = {index for index, token in top_level(inside) if token.type == "AMP"}
            tokens = [
                token.becoming("NEWLINE", "\n") if token.type == "ROW" else token
                for index, token in enumerate(inside)
                if index not in marks
            ]
        elif first.type == last.type == "PRIME" or first.text == last.text == "^":
            tokens = tokens[1:-1]  # Quotes, or Markdown's ** for bold.
        else:
            break
    return tokens


def _ends_in_decimal(tokens: Tokens) -> bool:
    """The dots of `0.7007...` say only that there are more digits."""
    return bool(tokens) and tokens[-1].type == "NUMBER" and "." in tokens[-1].text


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
    outside = [token for _, token in top_level(tokens)]
    if any(token.type == "LOGIC" or token.text in _NEVER_IN_LABELS for token in outside):
        return False
    is_sum = any(token.type in ("PLUS", "MINUS") for token in outside[1:])
    if is_sum and not any(token.text in _OPERATORS for token in outside):
        return False
    start = tokens[1] if tokens[0].type == "MINUS" and len(tokens) > 1 else tokens[0]
    if start.type not in (*_LETTERS, "DERIVATIVE", "FRAC", "BIG"):
        return False
    try:
        node = parse(tokens, scope)
    except InputError as error:
        is_leibniz = start.text.startswith("d") and any(token.type == "OVER" for token in outside)
        return is_leibniz or error.note not in ("ambiguous_division", "too_large", "too_deep")
    if node.op in ("name", "constant") or (node.op == "pow" and node.args[0].label == "sigma"):
        return node.label != "e"
    # `p(x) =`, `gamma(S) =` and `n(epsilon, delta) >=` are names with their arguments.
    bracket = tokens[1:]
    inside = {token.type for token in bracket[1:-1]}
    named = is_group(bracket) and ("RELATION" in inside or inside <= {*_LETTERS, "COMMA"})
    return named and (not builtin(start.text) or bool(vocabulary_of(scope).declared(start.text)))


def links(source: str | Tokens, scope: Scope) -> list[Tokens]:
    """The forms that `9/16 = 0.5625` says are equal, after any labels."""
    tokens = undressed(source)
    if not any(token.type in ("RELATION", "COLON") for token in tokens):
        return [tokens]
    tokens = without_labels(tokens, scope)
    outside = list(top_level(tokens))
    if any(token.text in _CONDITIONALS for _, token in outside):
        return [tokens]
    for _, token in outside:
        if token.text in _HEDGES:
            raise hedging(token)
        if token.type == "RELATION" and token.text not in _EQUALS:
            message = f"Give the value alone, without this {token.text}."
            raise InputError("unexpected_relation", message, token.span)
    cuts = [index for index, token in outside if token.type == "RELATION"]
    return [required(undressed(part), tokens) for part in between(tokens, cuts)]


def required(part: Tokens, whole: Tokens) -> Tokens:
    if not part:
        message = "A value is missing next to a separator or an = sign. Complete it, or remove it."
        raise InputError("missing_operand", message, whole_span(whole[-1:]))
    return part


def read_links(source: str | Tokens, scope: Scope) -> list[Node]:
    """One formula, perhaps written in several equal forms."""
    tokens, cases = without_proviso(undressed(source), scope)
    if [token.text for token in tokens[-2:]] == ["<", "oo"]:
        tokens = tokens[:-2]
    forms = [_read_single(part, scope) for part in links(tokens, scope)]
    return [Node("piecewise", (form, *cases)) for form in forms] if cases else forms


def _read_single(tokens: Tokens, scope: Scope) -> Node:
    types = {token.type for token in tokens}
    if "COMMA" in types:
        tokens = _with_decimal_commas(tokens)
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


def _with_decimal_commas(tokens: Tokens) -> Tokens:
    """`0,179` and `2,5` have a decimal comma, `1,250,000` has none, and `1,250` is ambiguous."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token, end = tokens[index], group_end(tokens, index)
        while token.type == "NUMBER" and type_at(tokens, end) == "COMMA":
            if type_at(tokens, end + 1) != "NUMBER" or tokens[end].gap or tokens[end + 1].gap:
                break
            end += 2
        unit = tokens[index:end]
        # The commas of a call separate its arguments, and a bare (2,5) is a pair.
        is_call = type_at(tokens, index - 1) in ("WORD", "COMMAND", "BUILTIN", "RELATION")
        if token.type == "NUMBER" and len(unit) > 1:
            unit = [_merged(unit)]
        elif is_group(unit) and len(unit) < len(tokens) and not (is_call and token.text != "{"):
            unit = [token, *_with_decimal_commas(unit[1:-1]), unit[-1]]
        result += unit
        index = end
    return result


def _merged(pieces: Tokens) -> Token:
    text, span = "".join(piece.text for piece in pieces), whole_span(pieces)
    thousands = re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?%?", text)
    decimal = re.fullmatch(r"\d+,\d+(e[+-]?\d+)?%?", text)
    if bool(thousands) == bool(decimal):
        mend = f"{text.replace(',', '.')} or {text.replace(',', '')}" if decimal else "one number"
        raise InputError("ambiguous_comma", f"This comma has two readings. Write {mend}.", span)
    (number,) = scan(text.replace(",", "." if decimal else ""))
    return pieces[0]._replace(text=number.text, end=pieces[-1].end)

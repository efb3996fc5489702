"""Commas inside a number, where one number is expected."""

import re

from grader.errors import InputError
from grader.maths.notation.brackets import (
    group_end,
    is_group,
    type_at,
    whole_span,
)
from grader.maths.notation.scanner import Token, Tokens, scan


def with_decimal_commas(tokens: Tokens) -> Tokens:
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
            unit = [token, *with_decimal_commas(unit[1:-1]), unit[-1]]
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

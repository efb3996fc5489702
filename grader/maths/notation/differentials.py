"""Differentials before the end: `\\int dx/x`, `\\frac{dt}{t}`, `\\frac{d(x^2)}{dx}`."""

from grader.maths.notation.brackets import braced, group_end, top_level, type_at
from grader.maths.notation.scanner import GREEK, Token, Tokens

_TERM_ENDS = ("PLUS", "MINUS", "RELATION", "COMMA")


def with_plain_differentials(tokens: Tokens) -> Tokens:
    result = list(tokens)
    for index in reversed(range(len(result))):
        within_integral = any(token.type == "INTEGRAL" for token in result[:index])
        if result[index].type == "INTEGRAL":
            result[index + 1 :] = _written_first(result[index + 1 :])
        elif (result[index].type, result[index].text) == ("FRAC", "frac"):
            result[index:] = _in_fraction(result[index:], within_integral)
    return result


def _variable(tokens: Tokens) -> Tokens:
    """The variable, if these tokens are exactly a differential."""
    if len(tokens) == 2 and tokens[0].text == "d" and not tokens[1].gap:
        return tokens[1:] if tokens[1].type in ("WORD", "COMMAND") and tokens[1].text != "d" else ()
    word = tokens[0].text if len(tokens) == 1 and tokens[0].type == "WORD" else ""
    if word[:1] == "d" and (len(word) == 2 or word[1:] in GREEK.values()):
        return [tokens[0]._replace(text=word[1:])]
    return ()


def _differential_size(tokens: Tokens, start: int) -> int:
    """How many tokens the differential that starts here takes, or 0 if there is none."""
    return next((size for size in (2, 1) if _variable(tokens[start : start + size])), 0)


def _in_fraction(tokens: list[Token], within_integral: bool) -> list[Token]:
    head, middle = tokens[0], group_end(tokens, 1)
    end = group_end(tokens, middle)
    top, bottom = tokens[2 : middle - 1], tokens[middle + 1 : end - 1]
    if top[1:] and top[0].text == "d" and top[1].type == "OPEN" and (by := _variable(bottom)):
        derivative = [head.becoming("DERIVATIVE", "1"), *braced(by, head), *top[1:]]
        return [*braced(derivative, head), *tokens[end:]]
    size = next((size for size in (2, 1) if len(top) >= size and _variable(top[-size:])), 0)
    if not (size and within_integral) or _variable(bottom) or _open_integrals(top[:-size]) > 0:
        return tokens
    numerator = braced(top[:-size] or [head.becoming("NUMBER", "1")], head)
    return [head, *numerator, *tokens[middle:end], *top[-size:], *tokens[end:]]


def _open_integrals(tokens: Tokens) -> int:
    """How many integrals here still lack a differential. Negative if differentials are spare."""
    return sum(
        (token.type == "INTEGRAL") - bool(_differential_size(tokens, index))
        for index, token in top_level(tokens)
    )


def _written_first(tokens: list[Token]) -> list[Token]:
    """After the limits, `dx f(x)` and `dx/x` put the differential first. Move it last."""
    start = 0
    while type_at(tokens, start) in ("SUB", "POWER"):
        start = group_end(tokens, start + 1 + (type_at(tokens, start + 1) == "MINUS"))
    size = _differential_size(tokens, start)
    rest = tokens[start + size :]
    if not size or not rest:
        return tokens
    ends = [index for index, token in top_level(rest) if token.type in _TERM_ENDS]
    end = min([*ends, _enclosing_end(rest)])
    if not end or _open_integrals(rest[:end]) < 0:
        return tokens
    one = [tokens[start].becoming("NUMBER", "1")] * (rest[0].type in ("OVER", "TIMES"))
    moved = [tokens[start]._replace(gap=1), *tokens[start + 1 : start + size]]
    return [*tokens[:start], *one, *rest[:end], *moved, *rest[end:]]


def _enclosing_end(tokens: Tokens) -> int:
    index = 0
    while index < len(tokens) and tokens[index].type not in ("CLOSE", "END"):
        index = group_end(tokens, index)
    return index

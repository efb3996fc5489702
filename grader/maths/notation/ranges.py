"""The range of a sum as people type it without TeX: `sum_i=1^n`, `sum(i=1 to n)`, `i=1..n`."""

from grader.maths.notation.brackets import braced, group_end, split, top_level, type_at
from grader.maths.notation.scanner import Token, Tokens

_OPERATORS = ("sum", "prod", "product")


def with_plain_ranges(tokens: Tokens) -> Tokens:
    """Each such range rewritten as `_{i=1}^{n}` or `, i, 1, n`."""
    if not any(token.text in ("=", "of") for token in tokens):
        return tokens
    result = list(tokens)
    for index in reversed(range(len(result))):
        if result[index].text.lower() in _OPERATORS:
            result[index + 1 :] = _after_operator(result[index], result[index + 1 :])
    return result


def _after_operator(operator: Token, rest: list[Token]) -> list[Token]:
    texts = [token.text for token in rest[:6]]
    if texts[:1] == ["of"]:
        return rest[1:]
    if texts[::2] == ["_", "=", "^"]:
        return [rest[0], *braced(rest[1:4], operator), *rest[4:]]
    if texts[:1] == ["from"] and texts[2::2] == ["=", "to"] and len(texts) == 6:
        body = rest[7:] if "of" in [token.text for token in rest[6:7]] else rest[6:]
        return [*_scripts(operator, rest[1], rest[3:4], rest[5:6]), *body]
    start = int(texts[:1] == ["_"])
    if type_at(rest, start) != "OPEN":
        return rest
    end = group_end(rest, start)
    inside = rest[start + 1 : end - 1]
    if parts := _range(inside):
        return [*_scripts(operator, *parts), *rest[end:]]
    first = split(inside, ("COMMA",))[0]
    if not start and (parts := _range(inside[len(first) + 1 :])):
        comma = operator.becoming("COMMA", ",")
        letter, low, high = parts
        return [rest[0], *first, comma, letter, comma, *low, comma, *high, *rest[end - 1 :]]
    return rest


def _range(tokens: Tokens) -> tuple[Token, Tokens, Tokens] | None:
    """The index and the ends of `i=1 to n`, `i=1..n`, `i=1:n` or `i=1, ..., n`."""
    if len(tokens) < 5 or tokens[1].text != "=":
        return None
    marks = [
        index
        for index, token in top_level(tokens)
        if token.text == "to" or token.type in ("STOP", "DOTS", "COLON", "COMMA")
    ]
    adjacent = marks and marks[-1] - marks[0] < len(marks)
    if not adjacent or marks[0] < 3 or marks[-1] == len(tokens) - 1:
        return None
    return tokens[0], tokens[2 : marks[0]], tokens[marks[-1] + 1 :]


def _scripts(operator: Token, letter: Token, low: Tokens, high: Tokens) -> list[Token]:
    start = [letter, operator.becoming("RELATION", "="), *low]
    sub, power = (Token(*mark, *operator.span) for mark in (("SUB", "_"), ("POWER", "^")))
    return [sub, *braced(start, operator), power, *braced(high, operator)]

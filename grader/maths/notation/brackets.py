"""Matching brackets, and cutting a run of tokens at what lies outside all of them."""

from collections.abc import Collection, Iterator

from grader.errors import InputError
from grader.maths import limits
from grader.maths.notation.scanner import Token, Tokens

PAIRS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|"}
OPENERS = frozenset({"OPEN", "BEGIN"})
CLOSERS = frozenset({"CLOSE", "END"})
OPERAND_ENDS = CLOSERS | {"NUMBER", "WORD", "COMMAND", "BUILTIN", "BANG", "METHOD", "DOTS"}


def check_brackets(tokens: Tokens) -> None:
    pending: list[Token] = []
    for token in tokens:
        if token.type in OPENERS:
            pending.append(token)
            if len(pending) > limits.BRACKET_DEPTH:
                message = f"Brackets may be nested at most {limits.BRACKET_DEPTH} deep."
                raise InputError("too_deep", message, token.span)
        elif token.type in CLOSERS:
            if not pending:
                message = f"Nothing opens this {token.text}. Remove it, or add its partner."
                raise InputError("stray_bracket", message, token.span)
            opener = pending.pop()
            is_interval = opener.text + token.text in ("[)", "(]") and _holds_a_pair(tokens, opener)
            if token.text != PAIRS.get(opener.text, opener.text) and not is_interval:
                message = f"This {token.text} meets {_shown(opener)}, which needs {_closer(opener)}"
                raise InputError("mismatched_bracket", message + " first.", token.span)
    if pending:
        message = f"This {_shown(pending[-1])} is never closed. Add {_closer(pending[-1])}."
        raise InputError("unclosed_bracket", message, pending[-1].span)


def _holds_a_pair(tokens: Tokens, opener: Token) -> bool:
    """The half-open interval of `x ∈ [0, 1)` or `1_{[0, ∞)}`."""
    start = tokens.index(opener)
    before = [token.text for token in tokens[max(start - 2, 0) : start]]
    return before[-1:] == ["in"] or before == ["_", "{"]


def _shown(opener: Token) -> str:
    return opener.text if opener.type == "OPEN" else f"\\begin{{{opener.text}}}"


def _closer(opener: Token) -> str:
    return PAIRS[opener.text] if opener.type == "OPEN" else f"\\end{{{opener.text}}}"


def paired_bars(tokens: Tokens) -> list[Token]:
    """Turn each | into an opening or a closing bracket: it closes straight after an operand."""
    result: list[Token] = []
    pending: list[str] = []
    for token in tokens:
        if token.type == "BAR":
            closes = pending[-1:] == ["|"] and result[-1].type in OPERAND_ENDS
            token = token.becoming("CLOSE" if closes else "OPEN", "|")
        if token.type in OPENERS:
            pending.append(token.text)
        elif token.type in CLOSERS and pending:
            pending.pop()
        result.append(token)
    return result


def group_end(tokens: Tokens, start: int) -> int:
    """The index after the bracketed group, or the single token, that starts here."""
    depth = 0
    for index in range(start, len(tokens)):
        kind = tokens[index].type
        depth += (kind in OPENERS) - (kind in CLOSERS)
        if depth <= 0:
            return index + 1
    return len(tokens)


def is_group(tokens: Tokens) -> bool:
    """Whether one pair of brackets holds all the rest."""
    return (
        len(tokens) > 1
        and tokens[0].type in OPENERS
        and tokens[-1].type in CLOSERS
        and group_end(tokens, 0) == len(tokens)
    )


def top_level(tokens: Tokens) -> Iterator[tuple[int, Token]]:
    """The tokens outside all brackets. A group is represented by its opening bracket."""
    depth = 0
    for index, token in enumerate(tokens):
        if token.type in CLOSERS:
            depth -= 1
            continue
        if depth <= 0:
            yield index, token
        depth += token.type in OPENERS


def split(tokens: Tokens, separators: Collection[str]) -> list[Tokens]:
    cuts = [index for index, token in top_level(tokens) if token.type in separators]
    return between(tokens, cuts)


def between(tokens: Tokens, cuts: list[int]) -> list[Tokens]:
    return [tokens[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def type_at(tokens: Tokens, index: int) -> str:
    return tokens[index].type if 0 <= index < len(tokens) else ""


def braced(tokens: Tokens, near: Token) -> list[Token]:
    return [
        Token("OPEN", "{", near.start, near.end),
        *tokens,
        Token("CLOSE", "}", near.start, near.end),
    ]


def whole_span(tokens: Tokens) -> tuple[int, int] | None:
    return (tokens[0].start, tokens[-1].end) if tokens else None


def with_commas_as(tokens: Tokens, type: str, text: str) -> list[Token]:
    """Each comma outside all brackets becomes this token."""
    commas = {index for index, token in top_level(tokens) if token.type == "COMMA"}
    return [t.becoming(type, text) if i in commas else t for i, t in enumerate(tokens)]

"""One formula or condition, from text or tokens to a checked tree."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, UnexpectedToken
from lark.lexer import Lexer as LarkLexer

from grader.errors import InputError
from grader.maths import limits
from grader.maths.notation.binding import Binder
from grader.maths.notation.builder import Builder, hedging
from grader.maths.notation.lexer import lexed
from grader.maths.notation.scanner import Token, Tokens, scan
from grader.maths.notation.shorthand import expanded
from grader.maths.notation.vocabulary import GREEK_NAMES, unknown_name, vocabulary_of
from grader.maths.scope import Scope
from grader.maths.tree import Node
from grader.storage import cache_folder

_OPERATORS = ("PLUS", "MINUS", "TIMES", "OVER", "POWER", "RELATION", "SUB", "BARE", "BIG", "FRAC")
_MENDS = {
    "COMMA": "One value is expected here, so remove this comma.",
    "SEMICOLON": "One value is expected here, so remove this semicolon.",
    "STOP": "This point is not part of a number. Remove it, or write * for a product.",
    "COLON": "Write a ratio with / instead of this colon.",
    "PERCENT": "A percent sign goes straight after a number. For a remainder write mod(a, b).",
    "PRIME": "Only an unknown function takes a prime. Write a derivative as diff(f, x).",
    "BEGIN": "One value is expected here, not a matrix.",
    "ROW": "One value is expected here, so remove this line break.",
    "IMPLIES": "Give only the final answer, without the working before this arrow.",
}


class _Prepared(LarkLexer):
    """Hands Lark the terminals that our own lexer has already made."""

    __future_interface__ = 2

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, lexer_state: Any, parser_state: Any) -> Iterator[Any]:
        return iter(())


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    tables = cache_folder() / f"grammar-{sys.implementation.cache_tag}.lark"
    with suppress(OSError):  # With nowhere to keep its tables, Lark builds them each time.
        tables.parent.mkdir(parents=True, exist_ok=True)
    return Lark(text, parser="lalr", lexer=_Prepared, transformer=Builder(), cache=str(tables))


def parse(source: str | Tokens, scope: Scope) -> Node:
    tokens = scan(source) if isinstance(source, str) else source
    try:
        return Binder(vocabulary_of(scope)).value(syntax(tokens, scope))
    except InputError as error:
        raise _prose_in(tokens, error, scope) or error from None


def _prose_in(tokens: Tokens, error: InputError, scope: Scope) -> InputError | None:
    """An unknown word explains a fault within it better than its letters do."""
    start = error.span[0] if error.span else -1
    word = next((t for t in tokens if t.type == "WORD" and t.start <= start < t.end), None)
    if word is None or error.note not in ("unknown_name", "missing_bracket", "bad_arguments"):
        return None
    known = [piece.known for piece in vocabulary_of(scope).pieces(word.text)]
    is_prose = len(known) > 1 and not all(known) and (len(word.text) > 2 or not any(known))
    is_prose |= len(known) > 1 and error.note == "bad_arguments"  # R's pbinom is not p*binom.
    return unknown_name(word.text, word.span, scope) if is_prose else None


def parse_piece(tokens: Tokens, scope: Scope) -> Node:
    """For an entry or one side of an equation, which answers repeat many times over."""
    try:
        return _parse_anywhere(tuple((t.type, t.text, 0, 1, t.gap) for t in tokens), scope)
    except InputError:
        return parse(tokens, scope)  # The same error, now at its own position.


@lru_cache(maxsize=4096)
def _parse_anywhere(tokens: tuple[tuple[str, str, int, int, int], ...], scope: Scope) -> Node:
    return parse(list(map(Token._make, tokens)), scope)


def parse_condition(source: str | Tokens, scope: Scope) -> Node:
    return Binder(vocabulary_of(scope)).condition(syntax(source, scope))


def syntax(source: str | Tokens, scope: Scope) -> Node:
    """The tree as typed, before its names are checked."""
    tokens = scan(source) if isinstance(source, str) else source
    if len(tokens) == 1 and tokens[0].type == "NUMBER":
        return Node("number", (), tokens[0].text)
    terminals = lexed(expanded(tokens), scope)
    if not terminals:
        raise InputError("empty", "There is no formula here. Type one.", (0, 1))
    terminals.append(Token("$END", "", terminals[-1].start, terminals[-1].end))
    state: Any = _grammar().parse_interactive().parser_state
    position = 0
    try:
        for position in range(len(terminals) - 1):
            state.feed_token(terminals[position])
        position += 1
        node: Node = state.feed_token(terminals[-1], is_end=True).node
    except UnexpectedToken as error:
        raise _explained(terminals, position, error.expected, scope) from None
    except RecursionError:
        raise _too_deep(terminals[0]) from None
    if len(terminals) > limits.TREE_DEPTH:
        _check_depth(node, terminals[0])
    return node


def _check_depth(node: Node, first: Token) -> None:
    level = [node]
    for _ in range(limits.TREE_DEPTH):
        level = [arg for part in level for arg in part.args]
    if level:
        raise _too_deep(first)


def _too_deep(token: Token) -> InputError:
    message = f"Operations may be nested at most {limits.TREE_DEPTH} deep. Simplify this."
    return InputError("too_deep", message, token.span)


def _explained(terminals: Tokens, position: int, expected: set[str], scope: Scope) -> InputError:
    token, previous = terminals[position], terminals[max(position - 1, 0)]
    words = (t for t in terminals if t.type == "NAME" and len(t.text) > 1)
    for word in words:  # Prose is better explained by its first word than by its grammar.
        if word.text not in GREEK_NAMES and not vocabulary_of(scope).declared(word.text):
            return unknown_name(word.text, word.span, scope)
    if token.type == "UNKNOWN":
        shown = token.text if token.text.isprintable() else f"U+{ord(token.text[-1]):04X}"
        return InputError(
            "unexpected_symbol", f"{shown} has no meaning here. Remove it.", token.span
        )
    if token.type == "HEDGE":
        return hedging(token)
    if token.type in _MENDS:
        return InputError("unexpected_symbol", _MENDS[token.type], token.span)
    if position and previous.type in _OPERATORS:
        message = f"Something is missing after {previous.text}. Complete it, or remove it."
        return InputError("missing_operand", message, previous.span)
    if token.type in ("$END", "CLOSE") and "DIFFERENTIAL" in expected and "CLOSE" not in expected:
        return InputError("missing_differential", "End the integral with dx.", token.span)
    if token.type == "$END":
        return InputError("unfinished", "The answer stops too early. Complete it.", token.span)
    message = f"{token.text} is not expected here. Remove it, or add what should come before it."
    return InputError("unexpected_symbol", message, token.span)

"""Tokens to the grammar's terminals, with every word looked up among the declared names."""

import re

from grader.maths.notation.brackets import braced, group_end, split, type_at
from grader.maths.notation.lexer.calls import (
    emit_function,
    emit_unknown_function,
    function_named,
)
from grader.maths.notation.lexer.cursor import LETTERS, Cursor
from grader.maths.notation.lexer.subscripts import (
    emit_member,
    follows_an_index,
    rename_primed_index,
    take_accent,
    take_compound,
)
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.vocabulary import (
    ACCENTS,
    ALIASES,
    CONSTANTS,
    builtin,
    unknown_name,
)
from grader.maths.scope import Scope

_KEYWORDS = {
    **{word: word.upper() for word in ("if", "then", "else", "for")},
    "and": "LOGIC",
    "or": "LOGIC",
    "in": "RELATION",
}
_OPERANDS = ("NUMBER", "CLOSE", "NAME", "CONSTANT")


def lexed(source: Tokens, scope: Scope, inferring: bool = False) -> list[Token]:
    """`inferring` keeps an undeclared `x_A` or `xbar` whole, for finding a reference's names."""
    cursor = Cursor(source, scope, inferring)
    tokens, out = cursor.tokens, cursor.out
    while cursor.at < len(tokens):
        token = tokens[cursor.at]
        cursor.at += 1
        kind = token.type
        if kind == "WORD":
            _word(cursor, token)
        elif kind == "COMMAND":
            _name(cursor, token)
        elif kind == "BUILTIN":
            _prefixed(cursor, token)
        elif kind == "ACCENT":
            take_accent(cursor, token)
        elif kind == "AMP":
            out.append(token.becoming("LOGIC", "and"))
        elif kind == "PRIME" and follows_an_index(cursor):
            rename_primed_index(cursor)
        elif cursor.seen_limit and kind in ("PLUS", "MINUS", "POWER", "PRIME"):
            _perhaps_a_side(cursor, token)
        else:
            cursor.open_integrals += kind == "INTEGRAL"
            out.append(token)
    return out


def _word(cursor: Cursor, token: Token) -> None:
    word = token.text
    if len(word) == 1:
        return _name(cursor, token)
    pieces = cursor.names.pieces(word)
    if word in _KEYWORDS and not (pieces[0].known and pieces[-1].known and not token.gap):
        return cursor.out.append(token.becoming(_KEYWORDS[word], word))
    if word == "minf":
        cursor.out += [token.becoming("MINUS", "-"), token.becoming("CONSTANT", "oo")]
    elif len(pieces) == 1 or (cursor.inferring and word.endswith(ACCENTS)):
        _name(cursor, token)
    elif len(word) == 3 and word[1] == "C" and not pieces[1].known:
        letters = (braced([token.becoming("WORD", letter)], token) for letter in word[::2])
        cursor.tokens[cursor.at : cursor.at] = [part for group in letters for part in group]
        cursor.out.append(token.becoming("FRAC", "binomial"))
    elif cursor.peek() == "NUMBER" and builtin(word + cursor.tokens[cursor.at].text):
        _name(cursor, token)
    else:
        cursor.tokens[cursor.at : cursor.at] = [
            Token(
                "COMMAND",
                text,
                token.start + start,
                token.start + end,
                0 if start else token.gap,
            )
            for text, start, end, _ in pieces
        ]
    return None


def _name(cursor: Cursor, token: Token) -> None:
    """One name, function or constant, with any subscript that belongs to it."""
    word, names = token.text, cursor.names
    if cursor.open_integrals and word == "d" and _is_differential(cursor):
        cursor.open_integrals -= 1
        return cursor.out.append(token.becoming("DIFFERENTIAL", word))
    if cursor.peek() in ("SUB", "OPEN", "NUMBER", "POWER", *LETTERS) and take_compound(
        cursor, token
    ):
        return None
    declared = names.exact(word)
    function = (
        None if declared and cursor.peek() != "OPEN" else function_named(cursor, token, declared)
    )
    if function:
        return emit_function(cursor, token, function)
    if declared is None and _is_probability_operator(cursor, word):
        raise unknown_name(word, token.span, cursor.scope)
    is_a_name = word != "e" and (names.declared(word) or (word == "E" and cursor.peek() == "OPEN"))
    if declared is None and word in CONSTANTS and not is_a_name:
        return cursor.out.append(token.becoming("CONSTANT", CONSTANTS[word]))
    if declared is None and (member := cursor.scope.families and names.family_suffix(word)):
        return emit_member(cursor, token, *member)
    name = declared or names.declared(word)
    if name in cursor.scope.functions:
        return emit_unknown_function(cursor, token, str(name))
    if declared is None and _is_times_sign(cursor, token):
        return cursor.out.append(token.becoming("TIMES", "*"))
    return cursor.out.append(token.becoming("NAME", declared or ALIASES.get(word, word)))


def _prefixed(cursor: Cursor, token: Token) -> None:
    if token.text in CONSTANTS:
        cursor.out.append(token.becoming("CONSTANT", CONSTANTS[token.text]))
    elif function := builtin(f"np.{token.text}") or builtin(token.text):
        emit_function(cursor, token, function)
    else:
        raise unknown_name(token.text, token.span, cursor.scope)


def _is_differential(cursor: Cursor) -> bool:
    if cursor.peek() not in LETTERS:
        return False
    return not cursor.tokens[cursor.at].gap or not cursor.names.exact("d")


def _is_times_sign(cursor: Cursor, token: Token) -> bool:
    """The letter in `6 x 0.4`, where no x is declared."""
    if token.text != "x" or cursor.inferring or cursor.names.declared("x") or not cursor.out:
        return False
    before = (
        cursor.out[-1].type in _OPERANDS and type_at(cursor.out, len(cursor.out) - 2) != "POWER"
    )
    return before and cursor.peek() == "NUMBER"


def _is_probability_operator(cursor: Cursor, word: str) -> bool:
    """`P(0)` and `E[X]` are not products, though a phone may well turn p(1-p) into P(1-p)."""
    if word not in ("P", "E") or cursor.peek() != "OPEN" or cursor.inferring:
        return False
    inside = cursor.tokens[cursor.at + 1 : group_end(cursor.tokens, cursor.at) - 1]
    is_sum = len(split(inside, ("PLUS", "MINUS"))) > 1 and len(split(inside, ("RELATION",))) < 2
    return word == "E" or not is_sum


def _perhaps_a_side(cursor: Cursor, token: Token) -> None:
    """The side of a limit: `0+`, `0^-`, `0^{+}`, `'+'`."""
    ahead = "".join(part.text for part in cursor.tokens[cursor.at - 1 : cursor.at + 4])
    if side := re.match(r"(\^\{([+-])\}|\^?([+-])|'([+-])')[)}]", ahead):
        cursor.at += len(side[1]) - 1
        if cursor.out and cursor.out[-1].type == "COMMA":
            cursor.out.pop()
        cursor.out.append(token.becoming("SIDE", side[2] or side[3] or side[4]))
    else:
        cursor.out.append(token)

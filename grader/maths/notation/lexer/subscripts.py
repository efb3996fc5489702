"""Names with a subscript or an accent, and members of a sample."""

import re

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation.brackets import braced, group_end, type_at
from grader.maths.notation.lexer.calls import (
    NEED_A_BRACKET,
    emit_function,
    emit_unknown_function,
    function_named,
)
from grader.maths.notation.lexer.cursor import LETTERS, Cursor
from grader.maths.notation.scanner import Token
from grader.maths.notation.shorthand import script_end
from grader.maths.notation.vocabulary import (
    ACCENTS,
    ALIASES,
    BUILTINS,
    GREEK_NAMES,
    builtin,
    name_parts,
)

_SUBSCRIPT_WORD = re.compile("|".join([*ACCENTS, *sorted(GREEK_NAMES, reverse=True), "."]))


def take_compound(cursor: Cursor, token: Token) -> bool:
    """Take `x_A`, `x_{A}`, `x[A]`, `D(S)`, `pi1`, `x_i` or `log2` as one thing, if it is."""
    if cursor.peek() == "POWER":
        _subscript_first(cursor, token)
    following, base = cursor.tokens[cursor.at], token.text
    if following.gap and following.type != "SUB":
        return False
    family = cursor.names.family(base) if cursor.scope.families else None
    if following.type == "SUB":
        return not _is_upper_limit(cursor) and _subscript(cursor, token, family)
    if following.type == "NUMBER" and _glued_digits(cursor, token, family):
        return True
    if following.type != "POWER" and base.lower() in cursor.names.subscripted:
        end = group_end(cursor.tokens, cursor.at)
        name = cursor.names.declared(base, cursor.plain_text(cursor.at, end) or "?")
        # Before a round bracket, a declared name or a built-in spelt exactly comes first.
        by_case = name and name_parts(name)[0] != base
        ordinary = cursor.names.exact(base) or (by_case and base in BUILTINS)
        if name and (following.text == "[" or not ordinary):
            return _emit_through(cursor, token, name, end)
    if following.text == "[" and cursor.inferring and not function_named(cursor, token, None):
        index = cursor.tokens[cursor.at + 1].text
        if cursor.peek(2) == "CLOSE" or index in ("i", "j"):
            return _subscript_at(cursor, token, cursor.at, None)
    if family and following.type == "OPEN":
        single = following.text == "(" and cursor.peek(2) == "CLOSE"
        if following.text == "[" or (single and family not in cursor.scope.scalars):
            cursor.out += [token.becoming("NAME", family), following.becoming("SUB", "[")]
            return True
    return False


def _is_upper_limit(cursor: Cursor) -> bool:
    """In `\\sum^n_{i=1}` the subscript is the sum's, not n's."""
    return [token.type for token in cursor.out[-2:]] in (["BIG", "POWER"], ["INTEGRAL", "POWER"])


def _subscript_first(cursor: Cursor, token: Token) -> None:
    """TeX lets `x^2_i` stand for `x_i^2`."""
    middle = script_end(cursor.tokens, cursor.at + 1)
    takes_one = cursor.names.family(token.text) or token.text.lower() in cursor.names.subscripted
    if (
        type_at(cursor.tokens, middle) == "SUB"
        and takes_one
        and cursor.tokens[middle - 1].type not in LETTERS
    ):
        end = script_end(cursor.tokens, middle + 1)
        cursor.tokens[cursor.at : end] = (
            cursor.tokens[middle:end] + cursor.tokens[cursor.at : middle]
        )


def _glued_digits(cursor: Cursor, token: Token, family: str | None) -> bool:
    digits = cursor.tokens[cursor.at]
    word = token.text + digits.text
    if word == "log1" and cursor.peek(1) == "WORD" and cursor.tokens[cursor.at + 1].text == "p":
        word, cursor.at = "log1p", cursor.at + 1
    if (function := builtin(word)) and cursor.peek(1) in ("OPEN", *LETTERS):
        cursor.at += 1
        emit_function(cursor, token, function)
        return True
    if cursor.names.declared(token.text, digits.text) and not _is_upper_limit(cursor):
        return _subscript_at(cursor, token, cursor.at, family)
    in_script = type_at(cursor.out, len(cursor.out) - 1) in ("POWER", "SUB")
    indicator = digits.text == "1" and cursor.opens_condition(cursor.at + 1)
    if in_script or indicator or builtin(token.text):
        return False
    if family or cursor.inferring or token.text == "pi":
        return _subscript_at(cursor, token, cursor.at, family)
    if token.text.lower() in cursor.names.subscripted or cursor.names.declared(token.text):
        message = f"Write {token.text}^{digits.text} for a power, or {token.text}*{digits.text}"
        raise InputError("glued_number", message + " for a product.", (token.start, digits.end))
    return False


def _subscript(cursor: Cursor, token: Token, family: str | None) -> bool:
    if cursor.peek(1) not in (*LETTERS, "NUMBER", "OPEN") or cursor.tokens[cursor.at + 1].gap:
        if token.text == "lambda":  # Python's way round its own keyword.
            del cursor.tokens[cursor.at]
        return False
    if token.text == "Phi" and cursor.tokens[cursor.at + 1].text == "inv":
        cursor.at += 2
        emit_function(cursor, token, "Phiinv")
        return True
    return _subscript_at(cursor, token, cursor.at + 1, family)


def _subscript_at(cursor: Cursor, token: Token, start: int, family: str | None) -> bool:
    base, script = token.text, cursor.tokens[start]
    if script.type == "WORD" and not (cursor.inferring and len(script.text) > 2):
        _cut_subscript(cursor, base, start)
    end = group_end(cursor.tokens, start)
    plain = cursor.plain_text(start, end)
    if name := plain and cursor.names.declared(base, plain):
        return _emit_through(cursor, token, name, end)
    if family and plain == "bar":
        cursor.at = end
        emit_member(cursor, token, family, plain)
    elif family:
        cursor.at = start
        cursor.out += [token.becoming("NAME", family), script.becoming("SUB", "_")]
    elif builtin(base) and (
        base not in NEED_A_BRACKET or function_named(cursor, token, None) == "I"
    ):
        return False
    else:
        _emit_through(cursor, token, f"{ALIASES.get(base, base)}_{plain or '?'}", end)
    return True


def _cut_subscript(cursor: Cursor, base: str, index: int) -> None:
    """In `x_iy_i` or `x_Blog`, the subscript is only the start of the word."""
    script = cursor.tokens[index]
    word = script.text
    fits = (n for n in range(len(word), 0, -1) if cursor.names.declared(base, word[:n]))
    length = next(fits, 0)
    if not length and (cursor.names.family(base) or builtin(base) or cursor.inferring):
        length = len(_SUBSCRIPT_WORD.findall(word)[0])
        length = 2 if cursor.inferring and word.isupper() else length
    if 0 < length < len(word):
        cursor.tokens[index : index + 1] = [
            script._replace(text=word[:length], end=script.start + length),
            Token("WORD", word[length:], script.start + length, script.end),
        ]


def _emit_through(cursor: Cursor, token: Token, name: str, end: int) -> bool:
    last = max(cursor.tokens[end - 1].end, token.end)
    whole = Token("NAME", name, token.start, last, token.gap)
    cursor.at = end
    if name in cursor.scope.functions:
        emit_unknown_function(cursor, whole, name)
    else:
        cursor.out.append(whole)
    return True


def emit_member(cursor: Cursor, token: Token, family: str, suffix: str) -> None:
    name = Token("NAME", family, token.start, token.end)
    if suffix == "bar":
        cursor.out += [token.becoming("FUNCTION", "mean"), *braced([name], token)]
        _skip_sample_size(cursor)
    else:
        cursor.out += [name._replace(gap=token.gap), name.becoming("SUB", "_")]
        cursor.out.append(name.becoming("NAME", suffix))


def _skip_sample_size(cursor: Cursor) -> None:
    if cursor.peek() == "SUB":
        end = group_end(cursor.tokens, cursor.at + 1)
        if cursor.plain_text(cursor.at + 1, end) in cursor.scope.sizes:
            cursor.at = end


def take_accent(cursor: Cursor, token: Token) -> None:
    end = group_end(cursor.tokens, cursor.at)
    inside = cursor.plain_text(cursor.at, end)
    if name := inside and cursor.names.declared(inside, token.text):
        _emit_through(cursor, token, name, end)
    elif token.text == "bar" and (family := cursor.names.family(inside)):
        cursor.at = end
        emit_member(cursor, token, family, "bar")
    elif token.text == "bar" and not inside:
        cursor.out.append(token.becoming("FUNCTION", "mean"))
    else:
        _emit_through(cursor, token, f"{inside}_{token.text}", end)


def follows_an_index(cursor: Cursor) -> bool:
    return [token.type for token in cursor.out[-4:]] == ["BIG", "SUB", "OPEN", "NAME"]


def rename_primed_index(cursor: Cursor) -> None:
    """The `j'` of `\\sum_{j'} a_{j'}` becomes a letter that is not in use."""
    index, rest = cursor.out[-1], cursor.tokens[cursor.at :]
    used = {letter for token in (*cursor.tokens, *cursor.out) for letter in token.text}
    fresh = tree.unused_name(used | {symbol.name for symbol in cursor.scope.symbols})
    cursor.out[-1] = index.becoming("NAME", fresh)
    for at in reversed(range(len(rest) - 1)):
        if rest[at].text == index.text and rest[at + 1].type == "PRIME":
            rest[at : at + 2] = [rest[at].becoming("COMMAND", fresh)]
    cursor.tokens[cursor.at :] = rest

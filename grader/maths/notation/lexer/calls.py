"""Whether a word is a function here, and how it takes its argument."""

from grader.errors import InputError
from grader.maths.functions import FUNCTIONS
from grader.maths.notation.brackets import group_end, split, type_at
from grader.maths.notation.lexer.cursor import LETTERS, Cursor
from grader.maths.notation.scanner import Token
from grader.maths.notation.vocabulary import (
    BUILTINS,
    GREEK_NAMES,
    builtin,
)

_BIG_WORDS = {"sum": "sum", "prod": "prod", "product": "prod", "max": "max", "min": "min"}
NEED_A_BRACKET = GREEK_NAMES | {"B", "C", "I", "N", "S", "Beta"}


def function_named(cursor: Cursor, token: Token, declared: str | None) -> str | None:
    """The built-in that a word names here, if any."""
    word = token.text
    function = builtin(word)
    if function is None or (word not in BUILTINS and cursor.names.declared(word)):
        return None
    if word not in NEED_A_BRACKET and not declared:
        return function
    after = cursor.after_scripts()
    if word == "I" and not declared:
        return function if cursor.opens_condition(cursor.at) or _is_interval(cursor) else None
    if type_at(cursor.tokens, after) != "OPEN" or declared in cursor.scope.functions:
        return None
    inside = cursor.tokens[after + 1 : group_end(cursor.tokens, after) - 1]
    if len(split(inside, ("COMMA",))) > 1:
        return function
    if word == "S":  # SymPy's S(1)/2.
        return function if not declared and [t.type for t in inside] == ["NUMBER"] else None
    if word == "phi":  # The normal density to some and its CDF to others, unless inverted.
        return function if not declared and after > cursor.at else None
    is_letter = word in ("B", "C", "beta") or (cursor.inferring and token.type == "COMMAND")
    return None if declared or (is_letter and word not in ("Gamma", "Phi", "psi")) else function


def _is_interval(cursor: Cursor) -> bool:
    script = cursor.tokens[cursor.at + 1 : group_end(cursor.tokens, cursor.at + 1)]
    return cursor.peek() == "SUB" and any(token.type == "COMMA" for token in script)


def emit_function(cursor: Cursor, token: Token, function: str) -> None:
    lower = function.lower()
    scripted = cursor.peek() in ("SUB", "POWER")
    after = cursor.after_scripts()
    bracket = type_at(cursor.tokens, after) == "OPEN" and cursor.tokens[after].text in "([{"
    cursor.seen_limit |= lower in ("lim", "limit")
    degree = function == "sqrt" and bracket and cursor.tokens[after].text == "["
    radicand = type_at(cursor.tokens, group_end(cursor.tokens, after)) if degree else ""
    if radicand in ("OPEN", "NUMBER", *LETTERS):
        kind = "FUNCTION" if radicand == "OPEN" else "BARE"
        cursor.out += [token.becoming(kind, "root"), token.becoming("SUB", "_")]
    elif lower in _BIG_WORDS and (scripted or not bracket or _is_spaced_operand(cursor, after)):
        cursor.out.append(token.becoming("BIG", _BIG_WORDS[lower]))
    elif lower == "lim" and scripted:
        cursor.out.append(token.becoming("BIG", "limit"))
    elif lower == "int" and scripted:
        cursor.open_integrals += 1
        cursor.out.append(token.becoming("INTEGRAL", "integral"))
    elif function in ("I", "indicator") and cursor.peek() == "SUB":
        cursor.out.append(token.becoming("NUMBER", "1"))
    elif bracket:
        cursor.out.append(token.becoming("FUNCTION", function))
    elif function in FUNCTIONS or function == "√":
        cursor.out.append(token.becoming("BARE", function))
    else:
        message = f"{token.text} needs its argument in brackets: {token.text}(...)."
        raise InputError("missing_bracket", message, token.span)


def _is_spaced_operand(cursor: Cursor, index: int) -> bool:
    """`sum (x_i - a)^2`, with the space, is the operator rather than a call."""
    end = group_end(cursor.tokens, index)
    one = len(split(cursor.tokens[index + 1 : end - 1], ("COMMA",))) == 1
    return one and cursor.tokens[index].gap > 0 and type_at(cursor.tokens, end) == "POWER"


def emit_unknown_function(cursor: Cursor, token: Token, name: str) -> None:
    while cursor.peek() == "PRIME":
        name, cursor.at = name + "'", cursor.at + 1
    if type_at(cursor.tokens, cursor.after_scripts()) != "OPEN":
        message = f"{name} is a function. Give it an argument: {name}(...)."
        raise InputError("missing_bracket", message, token.span)
    cursor.out.append(token.becoming("APPLY", name))

"""A bare reference, outside any exercise: its kind and its names follow from how it is written."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from grader.errors import InputError
from grader.kinds.arrays import Matrix, Vector
from grader.kinds.base import Setting, TypedKind
from grader.kinds.condition import Condition
from grader.kinds.formula import Formula
from grader.kinds.sets import Set
from grader.kinds.system import System
from grader.maths.notation.brackets import is_group, top_level
from grader.maths.notation.dressing import undressed
from grader.maths.notation.inference import fitted_scope, inferred_scope
from grader.maths.notation.layout import read_grid
from grader.maths.notation.scanner import Tokens
from grader.maths.scope import Scope
from grader.maths.tree import Node

_FORMULA = Formula()
_WORTH_INFERRING = ("unknown_name", "missing_limits", "bad_subscript", "glued_number")
_LISTING = {"COMMA", "SEMICOLON", "NEWLINE", "BEGIN"}


class Reference(NamedTuple):
    kind: TypedKind[Any]
    scope: Scope
    expected: Any


@lru_cache(maxsize=1024)
def read_reference(text: str, declared: Scope) -> Reference:
    tokens = undressed(text)
    try:
        reference = _read(text, tokens, declared)
    except InputError as error:
        if error.note not in (*_WORTH_INFERRING, "unexpected_symbol"):
            raise
        reference = _read(text, tokens, inferred_scope(tokens, declared))
    scope = fitted_scope(reference.scope, declared, _trees(reference.expected))
    return reference._replace(scope=scope)


def _read(text: str, tokens: Tokens, scope: Scope) -> Reference:
    kind = _kind_of(tokens, scope)
    if kind is not _FORMULA:
        kind = replace(kind, **kind.derived_options(text, Setting(scope)))
    return Reference(kind, scope, kind.read(text, scope))


def _kind_of(tokens: Tokens, scope: Scope) -> TypedKind[Any]:
    types = {token.type for token in tokens}
    braces = is_group(tokens) and tokens[0].text == "{"
    if "RELATION" in types:
        outside = [token for _, token in top_level(tokens[1:-1] if braces else tokens)]
        signs = {token.text for token in outside if token.type == "RELATION"}
        if signs and not any(token.text in ("if", "for") for token in outside):
            return System(solved_values=True) if signs == {"="} else Condition()
    if braces or (tokens and tokens[0].text in ("emptyset", "FiniteSet")):
        return Set()
    if not types & _LISTING and not (is_group(tokens) and tokens[0].text == "["):
        return _FORMULA
    try:
        _FORMULA.read(tokens, scope)  # type: ignore[arg-type]
    except InputError as error:
        if error.note in _WORTH_INFERRING and not _is_wrapped(tokens):
            raise
        grid = read_grid(tokens, scope)
        if len(grid) == len(grid[0]) == 1:
            raise
        return Vector() if 1 in (len(grid), len(grid[0])) else Matrix()
    return _FORMULA


def _is_wrapped(tokens: Tokens) -> bool:
    return any(token.text.lower() in ("array", "matrix") for token in tokens)


def _trees(reading: object) -> Iterator[Node]:
    if isinstance(reading, Node):
        yield reading
    elif isinstance(reading, list | tuple):
        for item in reading:
            yield from _trees(item)

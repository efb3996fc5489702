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
from grader.maths.notation.inference import fitted_scope, inferred_scope, is_plain
from grader.maths.notation.layout import read_grid
from grader.maths.notation.scanner import Tokens
from grader.maths.scope import Scope
from grader.maths.tree import Node

_FORMULA = Formula()
_SYMPY_RELATIONS = ("Eq", "Ne", "Lt", "Le", "Gt", "Ge", "And", "Or")
_LISTING = {"COMMA", "SEMICOLON", "NEWLINE", "BEGIN"}


class Reference(NamedTuple):
    kind: TypedKind[Any]
    scope: Scope
    expected: Any


@lru_cache(maxsize=1024)
def read_reference(text: str, declared: Scope) -> Reference:
    tokens = undressed(text)
    plain = is_plain(tokens, declared)
    scope = declared if plain else inferred_scope(tokens, declared)
    kind = _kind_of(text, tokens, scope)
    if kind is not _FORMULA:
        kind = replace(kind, **kind.derived_options(text, Setting(scope)))
    expected = kind.read(text, scope)
    if not plain:
        scope = fitted_scope(scope, declared, _trees(expected))
    return Reference(kind, scope, expected)


def _kind_of(text: str, tokens: Tokens, scope: Scope) -> TypedKind[Any]:
    types = {token.type for token in tokens}
    bracket = tokens[0].text if is_group(tokens) else ""
    opening = tokens[bool(bracket)].text if tokens else ""
    if opening in _SYMPY_RELATIONS:
        return System(solved_values=True) if opening == "Eq" else Condition()
    if "RELATION" in types:
        enclosed = bracket in ("{", "[", "(") or (bracket == "cases" and "AMP" not in types)
        outside = [token for _, token in top_level(tokens[1:-1] if enclosed else tokens)]
        signs = {token.text for token in outside if token.type == "RELATION"}
        if signs and not any(token.text in ("if", "for") for token in outside):
            return System(solved_values=True) if signs == {"="} else Condition()
    if bracket == "{" or (tokens and tokens[0].text in ("emptyset", "FiniteSet")):
        return Set()
    if not types & _LISTING and bracket != "[":
        return _FORMULA
    try:
        _FORMULA.read(text, scope)
    except InputError:
        grid = read_grid(tokens, scope)
        if len(grid) == len(grid[0]) == 1:
            raise
        return Vector() if 1 in (len(grid), len(grid[0])) else Matrix()
    return _FORMULA


def _trees(reading: object) -> Iterator[Node]:
    if isinstance(reading, Node):
        yield reading
    elif isinstance(reading, list | tuple):
        for item in reading:
            yield from _trees(item)

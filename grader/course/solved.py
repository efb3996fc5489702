"""What a solver returns, written in the notation that students type."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import sympy as sp

from grader.kinds.base import lines_text, sign_text
from grader.maths.latex import latex
from grader.maths.printing import plain
from grader.maths.symbolic.sympy_bridge import Untranslatable, from_sympy
from grader.maths.tree import Node
from grader.solving.answers import Forms, Named, Solved

_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z][\w-]*)\s*\}\}")
_MATHS = re.compile(r"((?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$)", re.DOTALL)


def unwrapped(value: Any) -> Any:
    return value.value if isinstance(value, Solved) else value


def require_exact(value: Any) -> None:
    """With 0.333... for its key, a part would mark 1/3 wrong."""
    if isinstance(value, float):
        raise Untranslatable(f"{value} is not exact; use SymPy's Rational in place of a float")
    inner = value.parameters if isinstance(value, Named) else value
    for item in inner if isinstance(inner, list | tuple | set | frozenset) else ():
        require_exact(item)


def as_text(value: Any, printer: Callable[[Node], str] = plain) -> str:
    if isinstance(value, bool) or value is sp.true or value is sp.false:
        return "yes" if value else "no"
    if isinstance(value, str) and printer is latex and re.fullmatch(r"\d+/[1-9]\d*", value):
        value = sp.Rational(value)
    if isinstance(value, str | float):
        return str(value)
    if isinstance(value, Named):
        inside = ", ".join(as_text(parameter, printer) for parameter in value.parameters)
        if printer is plain:
            return f"{value.family}({inside})"
        return rf"\operatorname{{{value.family}}}\left({inside}\right)"
    if isinstance(value, Forms):
        return "".join(
            (sign and sign_text(sign, printer)) + as_text(form, printer)
            for sign, form in value.steps
        )
    if isinstance(value, sp.MatrixBase):
        value = list(value) if 1 in value.shape else value.tolist()
    if isinstance(value, set | frozenset | sp.FiniteSet):
        members = ", ".join(
            as_text(item, printer) for item in sorted(value, key=sp.default_sort_key)
        )
        return f"{{{members}}}" if printer is plain else rf"\{{{members}\}}"
    if not isinstance(value, list | tuple):
        return printer(from_sympy(value))
    if value and all(isinstance(item, list | tuple) for item in value) and printer is latex:
        rows = r" \\ ".join(" & ".join(as_text(entry, latex) for entry in row) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    items = [as_text(item, printer) for item in value]
    if all(isinstance(item, sp.Rel) for item in value):
        return "\n".join(items) if printer is plain else lines_text(items, latex)
    if all(map(_is_words, value)):
        return "\n".join(items) if printer is plain else r",\ ".join(items)
    return f"[{', '.join(items)}]" if printer is plain else rf"\left({', '.join(items)}\right)"


def _is_words(item: object) -> bool:
    return isinstance(item, str) and not re.fullmatch(r"[-\d./]+", item)


def as_option(value: Any) -> Any:
    """Plain JSON, with each formula as text."""
    if isinstance(value, list | tuple):
        return list(map(as_option, value))
    if isinstance(value, dict):
        return {key: as_option(item) for key, item in value.items()}
    if isinstance(value, sp.Integer):
        return int(value)
    return as_text(value) if isinstance(value, sp.Basic) else value


def filled_prose(text: str, values: Mapping[str, Any]) -> str:
    """Replace each `{{name}}`: with LaTeX between dollar signs, and plain text elsewhere."""

    def shown(value: Any, printer: Callable[[Node], str]) -> str:
        if printer is plain and isinstance(value, list):  # A sentence lists without brackets.
            return ", ".join(map(as_text, value))
        return as_text(value, printer)

    def fill(stretch: str, printer: Callable[[Node], str]) -> str:
        return _PLACEHOLDER.sub(lambda match: shown(values[match[1]], printer), stretch)

    return "".join(fill(s, latex if n % 2 else plain) for n, s in enumerate(_MATHS.split(text)))


def filled_option(option: Any, values: Mapping[str, Any]) -> Any:
    """As `filled_prose`, at any depth. A `{{name}}` on its own may stand for a number or a list."""
    if isinstance(option, list):
        return [filled_option(item, values) for item in option]
    if not isinstance(option, str):
        return option
    whole = _PLACEHOLDER.fullmatch(option)
    return as_option(values[whole[1]]) if whole else filled_prose(option, values)


def filled_formula(text: str, values: Mapping[str, Any]) -> str:
    """Replace each `{{name}}`, in brackets unless it is a plain number or the whole text."""

    def fill(match: re.Match[str]) -> str:
        shown = as_text(values[match[1]])
        return shown if match[0] == text.strip() or shown.isalnum() else f"({shown})"

    return _PLACEHOLDER.sub(fill, text)

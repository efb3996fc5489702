"""An exercise's Markdown and LaTeX as Unicode, for terminals and sheets."""

import re
from functools import cache
from typing import Any

from grader.course.key import Part

_MATHS = re.compile(r"(?<!\\)(\$\$?)(.+?)(?<!\\)\1", re.DOTALL)
_SCRIPT = re.compile(r"([_^])\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_SIMPLE = re.compile(r"[\w.!]+|\([^()]*\)|\|[^|]*\|")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain_text(markdown: str) -> str:
    return _MATHS.sub(lambda maths: _unicode(maths[2]), markdown).replace(r"\$", "$").strip()


def lettered_steps(part: Part) -> list[str]:
    """What a part offers to be put in order, if anything."""
    return [f"{b['label']}. {plain_text(b['text'])}" for b in part.options.get("blocks", ())]


def points_text(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _unicode(latex: str) -> str:
    # Braces vanish in plain text, so a longer exponent or subscript needs brackets.
    def script(match: re.Match[str]) -> str:
        alone = re.fullmatch(r"\w+|\\[A-Za-z]+|-\d+|\\(?:text|mathrm)\{\w+\}", match[2])
        return match[0] if alone else f"{match[1]}({_SCRIPT.sub(script, match[2])})"

    from pylatexenc.latexwalker import LatexWalker

    parsing, converter = _converter()
    source = _SCRIPT.sub(script, " ".join(latex.split()))
    nodes = LatexWalker(source, latex_context=parsing).get_latex_nodes()[0]
    text = " ".join(converter.nodelist_to_text(nodes).split())
    return re.sub(r"\^(-?\d+)(?![.\d]\d)", lambda power: power[1].translate(_SUPERSCRIPTS), text)


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexwalker, macrospec

    def fraction(node: Any, l2tobj: Any) -> str:
        sides = (l2tobj.nodelist_to_text([side]).strip() for side in node.nodeargd.argnlist)
        return "/".join(side if _SIMPLE.fullmatch(side) else f"({side})" for side in sides)

    two_arguments = {"frac": fraction, "dfrac": fraction, "tfrac": fraction, "binom": "C(%s, %s)"}
    signs = {"mid": "|", "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "|": "‖"}
    words = {"Pr": "P", "ne": "≠", "iff": "⇔", "implies": "⇒", "bmod": "mod", "dots": "…"}
    parsing = latexwalker.get_default_latex_context_db()
    macros = [macrospec.MacroSpec(name, "{{") for name in two_arguments]
    parsing.add_context_category("maths", macros=macros, prepend=True)
    writing = latex2text.get_default_latex_context_db()
    texts = [latex2text.MacroTextSpec(*pair) for pair in (two_arguments | signs | words).items()]
    writing.add_context_category("maths", macros=texts, prepend=True)
    return parsing, latex2text.LatexNodes2Text(writing, strict_latex_spaces=True)

"""Markdown, with LaTeX between dollar signs, as HTML. Any HTML in the source stays text."""

from collections.abc import Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.rendering.mathml import maths_html


def _maths(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    token = tokens[index]
    return maths_html(token.content.strip(), display=token.type != "math_inline")


# Without digits next to the dollar signs, "$5 or $10" stays money.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_rule, _maths)


@lru_cache(maxsize=2048)
def prose_html(markdown: str) -> str:
    """Paragraphs, lists and tables, for text that staff wrote."""
    html: str = _MARKDOWN.render(markdown)
    return html


@lru_cache(maxsize=2048)
def inline_html(markdown: str) -> str:
    """One line, with no paragraph around it."""
    html: str = _MARKDOWN.renderInline(markdown)
    return html

"""What surrounds an answer without being part of it: boxes, full stops, bullets and rules."""

import re
from itertools import pairwise

from grader.errors import InputError
from grader.maths.notation.brackets import (
    is_group,
    top_level,
    whole_span,
)
from grader.maths.notation.ranges import with_plain_ranges
from grader.maths.notation.scanner import Tokens, scan

_TRAILING = ("STOP", "NEWLINE", "SEMICOLON", "ROW", "COMMA")
_ALIGNMENTS = ("align", "aligned", "equation", "gather", "gathered", "split", "eqnarray")
_ALIGNED_SIGNS = (("AMP", "RELATION"), ("RELATION", "AMP"), ("ROW", "RELATION"))
_BULLET = re.compile(r"(?m)^[ \t]*[-*•–][ \t]")
_LINE_NUMBER = re.compile(r"(?m)^[ \t]*\(?(\d{1,2})[.)][ \t]")
_EQUATION_TAG = re.compile(r"(?m)(?:[ \t]\(|\\tag\{)(\d{1,2})[)}][ \t\r]*$")
_TABLE_RULE = re.compile(r"(?m)^[ \t]*\|[ :]*-[-|: \r]*$")
_TABLE_ROW = re.compile(r"\s*\|(?: [^|]+ \|){2,}\s*")


def undressed(source: str | Tokens) -> Tokens:
    tokens = with_plain_ranges(scan(source)) if isinstance(source, str) else source
    may_be_aligned = isinstance(source, str) and ("&" in source or "\\\\" in source)
    while tokens:
        first, last = tokens[0], tokens[-1]
        if last.type in _TRAILING or (last.type == "DOTS" and _ends_in_decimal(tokens[:-1])):
            tokens = tokens[:-1]
        elif first.type in ("NEWLINE", "IMPLIES"):
            tokens = tokens[1:]
        elif first.type == "BOXED" and is_group(tokens[1:]):
            tokens = tokens[2:-1]
        elif first.type == "BEGIN" and first.text in _ALIGNMENTS and is_group(tokens):
            tokens = _as_lines(tokens[1:-1])
        elif first.type == last.type == "PRIME" or first.text == last.text == "^":
            tokens = tokens[1:-1]  # Quotes, or Markdown's ** for bold.
        elif may_be_aligned and _is_aligned(tokens):
            tokens = _as_lines(tokens)
        else:
            break
    return tokens


def _is_aligned(tokens: Tokens) -> bool:
    """The body of an `align`, copied without its wrapper: `a &= b \\\\ &= c`."""
    types = [token.type for _, token in top_level(tokens) if token.type != "NEWLINE"]
    return any(pair in _ALIGNED_SIGNS for pair in pairwise(types))


def _as_lines(tokens: Tokens) -> Tokens:
    marks = {index for index, token in top_level(tokens) if token.type in ("AMP", "ROW")}
    return [
        token.becoming("NEWLINE", "\n") if index in marks else token
        for index, token in enumerate(tokens)
        if index not in marks or token.type == "ROW"
    ]


def _ends_in_decimal(tokens: Tokens) -> bool:
    """The dots of `0.7007...` say only that there are more digits."""
    return bool(tokens) and tokens[-1].type == "NUMBER" and "." in tokens[-1].text


def required(part: Tokens, whole: Tokens) -> Tokens:
    if not part:
        message = "A value is missing next to a separator or an = sign. Complete it, or remove it."
        raise InputError("missing_operand", message, whole_span(whole[-1:]))
    return part


def blanked(pattern: re.Pattern[str], typed: str) -> str:
    """Spaces take the place of what is dropped, so that every position stays where it was."""
    return pattern.sub(lambda match: " " * len(match[0]), typed)


def without_list_marks(typed: str) -> str:
    """A bullet on every line, or lines numbered from 1, is no minus sign and no factor."""
    lines = sum(bool(line.strip()) for line in typed.split("\n"))
    if len(_BULLET.findall(typed)) == lines > 1:
        return blanked(_BULLET, typed)
    for pattern in (_LINE_NUMBER, _EQUATION_TAG):
        numbers = list(map(int, pattern.findall(typed)))
        if len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1)):
            typed = blanked(pattern, typed)
    return typed


def without_table_rules(typed: str) -> str:
    """A Markdown table's bars only separate its cells."""
    rows = [row for row in typed.split("\n") if row.strip()]
    is_table = _TABLE_RULE.search(typed) or (len(rows) > 1 and all(map(_TABLE_ROW.fullmatch, rows)))
    return blanked(_TABLE_RULE, typed).replace("|", "\t") if is_table else typed

"""Vectors, matrices, sets and lines of equations: how the cells are found."""

from itertools import pairwise
from typing import NamedTuple

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation.brackets import (
    OPERAND_ENDS,
    between,
    check_brackets,
    is_group,
    paired_bars,
    split,
    top_level,
    whole_span,
)
from grader.maths.notation.dressing import required, undressed
from grader.maths.notation.parser import parse
from grader.maths.notation.scanner import Tokens
from grader.maths.notation.vocabulary import builtin, vocabulary_of
from grader.maths.scope import Scope
from grader.maths.tree import Node

Grid = list[list[Node]]

_WRAPPERS = ("array", "asarray", "matrix", "vector", "c", "list", "tuple", "set", "finiteset")
_ROW_BREAKS = ("SEMICOLON", "ROW", "NEWLINE")
_SEPARATORS = (*_ROW_BREAKS, "COMMA", "AMP")
_OPERAND_STARTS = ("NUMBER", "WORD", "COMMAND", "BUILTIN", "OPEN", "FRAC", "ACCENT", "BIG")
_TRANSPOSES = ("'", "^T", ".T", "^{T}", "^top", "^{top}", "^t", "^intercal")


class _Frame(NamedTuple):
    """`before * [inside] / after`, perhaps transposed."""

    inside: Tokens
    before: Tokens = ()
    after: Tokens = ()
    transposed: bool = False


def read_grid(tokens: Tokens, scope: Scope, columns: int = 0) -> Grid:
    """Rows of entries. `columns`, if known, settles whether a single space separates."""
    tokens = paired_bars(tokens)
    check_brackets(tokens)
    frame = _frame(tokens, scope)
    rows = [_cells(row, scope, columns) for row in _rows(frame.inside, scope)]
    if not rows:
        raise InputError("empty", "There are no entries here. Type them.", whole_span(tokens))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            message = f"Row {number} has {len(row)} entries but row 1 has {len(rows[0])}."
            span = row[0][0].start, row[-1][-1].end
            raise InputError("ragged_rows", message + " Make all rows as long.", span)
    grid = [[parse(cell, scope) for cell in row] for row in rows]
    if frame.before:
        factor = parse(frame.before, scope) if frame.before[-1].type != "MINUS" else None
        grid = [[tree.mul(factor, e) if factor else tree.neg(e) for e in row] for row in grid]
    if frame.after:
        combine = tree.div if frame.after[0].type == "OVER" else tree.mul
        grid = [[combine(e, parse(frame.after[1:], scope)) for e in row] for row in grid]
    return transposed(grid) if frame.transposed else grid


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _frame(tokens: Tokens, scope: Scope) -> _Frame:
    outside = list(top_level(tokens))
    ends = [index for index, _ in outside[1:]] + [len(tokens)]
    if any(token.type in _SEPARATORS for _, token in outside):
        return _Frame(tokens)
    for (start, opener), end in reversed(list(zip(outside, ends, strict=True))):
        before, after = tokens[:start], tokens[end:]
        inside = undressed(tokens[start + 1 : end - 1])
        if before and before[-1].text.lower() in _WRAPPERS and opener.text == "(":
            before = before[:-1]
        elif not _holds_entries(opener.type, opener.text, inside, alone=len(outside) == 1):
            continue
        elif (
            before and builtin(before[-1].text) and not vocabulary_of(scope).exact(before[-1].text)
        ) or (before and before[-1].type in ("SUB", "POWER", "OVER", "PLUS")):
            break
        if any(
            token.type == "PLUS" or (token.type == "MINUS" and i) for i, token in top_level(before)
        ):
            break
        suffix = "".join(token.text for token in after)
        flipped = suffix in _TRANSPOSES
        if after and not flipped:
            if after[0].type not in ("OVER", "TIMES") or len(list(top_level(after))) != 2:
                break
        while (
            is_group(inside) and inside[0].text != "|" and len(split(inside[1:-1], _SEPARATORS)) > 1
        ):
            inside = undressed(inside[1:-1])
        before = before[:-1] if before and before[-1].type == "TIMES" else before
        return _Frame(inside, before, () if flipped else after, flipped)
    return _Frame(tokens)


def _holds_entries(kind: str, bracket: str, inside: Tokens, alone: bool) -> bool:
    if kind == "BEGIN":
        return not bracket.endswith("cases")
    if kind != "OPEN" or bracket not in "([{":
        return False
    if alone or len(split(inside, _SEPARATORS)) > 1:
        return True
    return bracket == "[" or (is_group(inside) and inside[0].type == "BEGIN")


def _rows(tokens: Tokens, scope: Scope) -> list[Tokens]:
    outside = [(i, token) for i, token in top_level(tokens) if token.type not in _SEPARATORS]
    groups = [tokens[a:b] for a, b in pairwise([*(i for i, _ in outside), len(tokens)])]
    inner = [undressed(group) for group in groups]
    nested = all(
        is_group(group)
        and group[0].text in "([{"
        and (group[0].text == "[" or len(_cells(group[1:-1], scope, 0)) > 1)
        for group in inner
    )
    if nested:
        return [[t for t in undressed(group[1:-1]) if t.type != "NEWLINE"] for group in inner]
    breaks = _ROW_BREAKS
    if any(token.type in ("SEMICOLON", "ROW") for _, token in top_level(tokens)):
        tokens = [
            t._replace(gap=1) if p.type == "NEWLINE" else t
            for p, t in pairwise([tokens[0], *tokens])
        ]
        tokens = (
            [t for t in tokens if t.type != "NEWLINE"]
            if any(t.type == "ROW" for t in tokens)
            else tokens
        )
    rows = (undressed(row) for row in split(tokens, breaks))
    return [_without_bars(row) for row in rows if row]


def _without_bars(row: Tokens) -> Tokens:
    """A row drawn between bars, as on paper: `| 1-b  b |`."""
    spaced = len(row) > 3 and row[1].gap and row[-1].gap
    return row[1:-1] if spaced and row[0].text == "|" and is_group(row) else row


def _cells(row: Tokens, scope: Scope, columns: int) -> list[Tokens]:
    cells = split(row, ("COMMA", "AMP"))
    if len(cells) > 1 or not row:
        return [required(cell, row) for cell in cells]
    cuts = [index for index, _ in top_level(row) if index and _starts_a_cell(row, index, scope)]
    wide = [index for index in cuts if row[index].gap > 1]
    if columns and len(cuts) != columns - 1 and (wide or columns == 1) and len(wide) == columns - 1:
        cuts = wide
    return [row[a:b] for a, b in pairwise([0, *cuts, len(row)])]


def _starts_a_cell(row: Tokens, index: int, scope: Scope) -> bool:
    """As in MATLAB, `a b` and `a -b` are two entries, and `a - b` is one."""
    before, token = row[index - 1], row[index]
    if not token.gap or before.type not in OPERAND_ENDS:
        return False
    if builtin(before.text) and not vocabulary_of(scope).declared(before.text):
        return False
    if token.type in ("MINUS", "PLUS"):
        return index + 1 < len(row) and not row[index + 1].gap
    return token.type in _OPERAND_STARTS


def read_set(tokens: Tokens, scope: Scope) -> list[Node]:
    if "".join(token.text for token in tokens).lower() in ("{}", "emptyset", "set()"):
        return []
    listed = [t.becoming("COMMA", ",") if t.text == "and" else t for t in tokens]
    listed = [t for p, t in pairwise([None, *listed]) if not (p and p.type == t.type == "COMMA")]
    if len(split(listed, ("DOTS",))) > 1 or (
        is_group(listed) and len(split(listed[1:-1], ("DOTS",))) > 1
    ):
        return _counted_out(listed[1:-1] if is_group(listed) else listed, scope)
    return [entry for row in read_grid(listed, scope) for entry in row]


def _counted_out(tokens: Tokens, scope: Scope) -> list[Node]:
    """`1, 2, ..., 6`, for whole numbers."""
    texts = ["".join(token.text for token in cell) for cell in split(tokens, ("COMMA",))]
    known = [text for text in texts if text != "..."]
    if known and all(text.isdigit() and len(text) < 4 for text in known) and texts[-1] != "...":
        members = list(range(int(known[0]), int(known[-1]) + 1))
        at = texts.index("...") if "..." in texts else 0
        ends = members[:at] + members[len(members) - len(known) + at :]
        if at and ends == list(map(int, known)):
            return list(map(tree.number, members))
    raise InputError("unclear_pattern", "List every member, with no dots.", whole_span(tokens))


def statements(tokens: Tokens) -> list[Tokens]:
    """The equations of a system or a chain, split at new lines, `;`, `,`, `and` and arrows."""
    check_brackets(tokens)
    if is_group(tokens) and any(t.type == "RELATION" for _, t in top_level(tokens[1:-1])):
        tokens = tokens[1:-1]
    tokens = [token for token in tokens if token.type != "AMP"]
    cuts = [
        index
        for index, token in top_level(tokens)
        if token.type in (*_ROW_BREAKS, "COMMA", "IMPLIES") or token.text in ("and", "so", "->")
    ]
    lines: list[Tokens] = []
    for line in filter(None, (undressed(part) for part in between(tokens, cuts))):
        continues = line[0].type in ("RELATION", "PLUS", "TIMES", "OVER")
        if lines and (
            continues
            or (
                lines[-1][-1].type in ("RELATION", "PLUS", "MINUS")
                and not any(t.type == "RELATION" for t in line)
            )
        ):
            lines[-1] = [*lines[-1], *line]
        else:
            lines.append(line)
    return lines


def sides(line: Tokens) -> tuple[list[Tokens], list[str]]:
    """The forms in `a = b >= c`, and the signs between them."""
    cuts = [index for index, token in top_level(line) if token.type == "RELATION"]
    forms = [required(undressed(form), line) for form in between(line, cuts)]
    return forms, [line[index].text for index in cuts]

"""Vectors, matrices, sets and lines of equations: how the cells are found."""

from itertools import pairwise
from typing import NamedTuple

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation.brackets import (
    OPERAND_ENDS,
    between,
    check_brackets,
    group_end,
    is_group,
    paired_bars,
    split,
    top_level,
    whole_span,
)
from grader.maths.notation.dressing import required, undressed
from grader.maths.notation.labels import is_label
from grader.maths.notation.parser import parse_piece
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.shorthand import on_one_line
from grader.maths.notation.vocabulary import builtin, vocabulary_of
from grader.maths.scope import Scope
from grader.maths.tree import Node

Grid = list[list[Node]]

_WRAPPERS = ("array", "asarray", "matrix", "vector", "c", "list", "tuple", "set", "finiteset")
ROW_BREAKS = ("SEMICOLON", "ROW", "NEWLINE")
_SEPARATORS = (*ROW_BREAKS, "COMMA", "AMP")
_OPERAND_STARTS = ("NUMBER", "WORD", "COMMAND", "BUILTIN", "OPEN", "FRAC", "ACCENT", "BIG")
_CARRIES_ON = ("RELATION", "PLUS", "TIMES", "OVER")
_CONNECTIVES = ("and", "so", "hence", "thus", "therefore", "then", "where", "with", "->")
_TRANSPOSES = ("'", "^T", ".T", "^{T}", "^top", "^{top}", "^t", "^intercal")


class _Frame(NamedTuple):
    """`before * [inside] / after`, perhaps transposed."""

    inside: Tokens
    before: Tokens = ()
    after: Tokens = ()
    transposed: bool = False


def read_grid(tokens: Tokens, scope: Scope, columns: int = 0) -> Grid:
    """Rows of entries. `columns`, if known, settles whether a single space separates."""
    tokens = paired_bars(_and_as_comma(tokens))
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
    grid = [[parse_piece(cell, scope) for cell in row] for row in rows]
    if frame.before:
        factor = parse_piece(frame.before, scope) if frame.before[-1].type != "MINUS" else None
        grid = [[tree.mul(factor, e) if factor else tree.neg(e) for e in row] for row in grid]
    if frame.after:
        combine = tree.div if frame.after[0].type == "OVER" else tree.mul
        grid = [[combine(e, parse_piece(frame.after[1:], scope)) for e in row] for row in grid]
    return transposed(grid) if frame.transposed else grid


def _and_as_comma(tokens: Tokens) -> Tokens:
    """`1, 2, and 3`. Within a formula, `and` joins conditions."""
    words = {index for index, token in enumerate(tokens) if token.text == "and"}
    if not words or any(token.type == "RELATION" for token in tokens):
        return tokens
    return [
        token.becoming("COMMA", ",") if index in words else token
        for index, token in enumerate(tokens)
        if not (token.type == "COMMA" and index + 1 in words)
    ]


def numbered_entries(tokens: Tokens, scope: Scope) -> Tokens:
    """`pi_2 = b, pi_1 = a` as `a, b`, in the order of the labels' numbers. Else nothing."""
    if sum(token.type == "RELATION" for token in tokens) < 2:
        return ()
    cells = filter(None, split(tokens[1:-1] if is_group(tokens) else tokens, _SEPARATORS))
    numbered = {}
    for cell in cells:
        label, *forms = split(cell, ("RELATION",))
        numbers = [token.text for token in label if token.type == "NUMBER"]
        if len(forms) != 1 or len(numbers) != 1 or not is_label(label, scope):
            return ()
        position = tree.literal_value(numbers[0]) * (-1) ** any(t.type == "MINUS" for t in label)
        if position in numbered:
            raise InputError("hedging", "This entry is given twice. Keep one.", whole_span(cell))
        numbered[position] = [*required(forms[0], cell), cell[-1].becoming("COMMA", ",")]
    return [token for position in sorted(numbered) for token in numbered[position]][:-1]


def transposed(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _frame(tokens: Tokens, scope: Scope) -> _Frame:
    outside = list(top_level(tokens))
    if not any(token.type in _SEPARATORS for _, token in outside):
        for start, _ in reversed(outside):
            end = group_end(tokens, start)
            if frame := _frame_at(tokens[:start], tokens[start:end], tokens[end:], scope):
                return frame
    return _Frame(tokens)


def _frame_at(before: Tokens, group: Tokens, after: Tokens, scope: Scope) -> _Frame | None:
    """The frame, if this group holds the entries and all else merely scales or turns it."""
    if not is_group(group) or group[0].text in ("|", "⌊", "⌈", "cases"):
        return None
    if group[0].text == "vmatrix":
        message = "Straight bars mean a determinant. Use pmatrix or bmatrix."
        raise InputError("determinant", message, group[0].span)
    inside = undressed(group[1:-1])
    if before and before[-1].text.lower() in _WRAPPERS and group[0].text == "(":
        before = before[:-1]
    elif (before or after) and not _holds_entries(before, group, scope):
        return None
    marks = (n for n in range(1, 5) if "".join(token.text for token in after[:n]) in _TRANSPOSES)
    flipped = next(marks, 0)
    after = after[flipped:]
    if not _is_factor(before, scope) or (after and not _is_scaling(after)):
        return None
    while is_group(inside) and inside[0].text != "|" and _lists(inside):
        inside = undressed(inside[1:-1])
    before = before[:-1] if before and before[-1].type == "TIMES" else before
    return _Frame(inside, before, after, bool(flipped))


def _lists(group: Tokens) -> bool:
    return len(split(group[1:-1], _SEPARATORS)) > 1


def _holds_entries(before: Tokens, group: Tokens, scope: Scope) -> bool:
    if group[0].text == "[" or "BEGIN" in (group[0].type, group[1].type) or _lists(group):
        return True
    by_a_number = not any(token.type in ("WORD", "COMMAND") for token in before)
    return by_a_number and len(_cells(group[1:-1], scope, 0)) > 1


def _is_factor(before: Tokens, scope: Scope) -> bool:
    if before and (_is_function(before[-1], scope) or before[-1].type in ("SUB", "POWER", "OVER")):
        return False
    return not any(token.type in ("PLUS", "MINUS") for index, token in top_level(before) if index)


def _is_scaling(after: Tokens) -> bool:
    return after[0].type in ("OVER", "TIMES") and len(list(top_level(after))) == 2


def _is_function(token: Token, scope: Scope) -> bool:
    return bool(builtin(token.text)) and not vocabulary_of(scope).declared(token.text)


def _rows(tokens: Tokens, scope: Scope) -> list[Tokens]:
    starts = [index for index, token in top_level(tokens) if token.type not in _SEPARATORS]
    units = [tokens[start : group_end(tokens, start)] for start in starts]
    if all(_is_bracketed_row(unit, scope) for unit in units):
        return [on_one_line(undressed(unit[1:-1])) for unit in units]
    if any(token.type == "ROW" for token in tokens):
        tokens = on_one_line(tokens)
    rows = (undressed(row) for row in split(tokens, ROW_BREAKS))
    return [_without_bars(row) for row in rows if row]


def _is_bracketed_row(unit: Tokens, scope: Scope) -> bool:
    if not is_group(unit) or unit[0].text not in ("(", "[", "{"):
        return False
    return unit[0].text == "[" or len(_cells(undressed(unit[1:-1]), scope, 0)) > 1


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
    if not token.gap or before.type not in OPERAND_ENDS or _is_function(before, scope):
        return False
    if token.type in ("MINUS", "PLUS"):
        return index + 1 < len(row) and not row[index + 1].gap
    return token.type in _OPERAND_STARTS


def read_set(tokens: Tokens, scope: Scope) -> list[Node]:
    if "".join(token.text for token in tokens).lower() in ("{}", "emptyset", "set()"):
        return []
    members = tokens[1:-1] if is_group(tokens) else tokens
    if len(split(members, ("DOTS",))) > 1:
        return _counted_out(members)
    return [entry for row in read_grid(tokens, scope) for entry in row]


def _counted_out(tokens: Tokens) -> list[Node]:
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
    if is_group(tokens) and any(t.text in ("=", "Eq") for _, t in top_level(tokens[1:-1])):
        tokens = tokens[1:-1]
    tokens = [token for token in tokens if token.type != "AMP"]
    cuts = [
        index
        for index, token in top_level(tokens)
        if token.type in (*ROW_BREAKS, "COMMA", "IMPLIES") or token.text in _CONNECTIVES
    ]
    lines: list[Tokens] = []
    for line in filter(None, (undressed(part) for part in between(tokens, cuts))):
        if lines and (line[0].type in _CARRIES_ON or _is_unfinished(lines[-1], line)):
            lines[-1] = [*lines[-1], *line]
        else:
            lines.append(line)
    return lines


def _is_unfinished(line: Tokens, following: Tokens) -> bool:
    """A line that ends at an operator runs on, unless the next is an equation of its own."""
    is_equation = len(split(following, ("RELATION",))) > 1 and line[-1].type != "RELATION"
    return line[-1].type in (*_CARRIES_ON, "MINUS") and not is_equation


def sides(line: Tokens) -> tuple[list[Tokens], list[str]]:
    """The forms in `a = b >= c`, and the signs between them."""
    cuts = [index for index, token in top_level(line) if token.type == "RELATION"]
    forms = [required(undressed(form), line) for form in between(line, cuts)]
    return forms, [line[index].text for index in cuts]

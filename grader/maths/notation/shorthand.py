"""Notations that rearrange tokens, rewritten into the few shapes that the grammar knows."""

from itertools import chain

from grader.errors import InputError
from grader.maths.notation.brackets import (
    CLOSERS,
    OPENERS,
    braced,
    check_brackets,
    group_end,
    paired_bars,
    split,
    top_level,
    type_at,
    with_commas_as,
)
from grader.maths.notation.differentials import with_plain_differentials
from grader.maths.notation.scanner import Token, Tokens

_LINE_ENDS = ("ROW", "NEWLINE")
_CASE_FILLER = ("if", "for", "when")
OTHERWISE = ("otherwise", "else", "elsewhere", "ow")


def expanded(tokens: Tokens) -> Tokens:
    types = {token.type for token in tokens}
    if "BAR" in types:
        tokens = paired_bars(tokens)
    check_brackets(tokens)
    if "BEGIN" in types:
        tokens = _cases(tokens)
    if types & {"NEWLINE", "BOXED"}:
        tokens = on_one_line(tokens)
    if types & {"FRAC", "ACCENT"}:
        tokens = _braced_arguments(tokens)
    if "ACCENT" in types:
        tokens = _recurring_decimals(tokens)
    if "INTEGRAL" in types or "FRAC" in types:
        tokens = with_plain_differentials(tokens)
    if "INFIX" in types or any(token.text in ("C", "choose") for token in tokens):
        tokens = _infixes(tokens, bracketed=False)
    return tokens


def on_one_line(tokens: Tokens) -> list[Token]:
    return [
        token._replace(gap=1) if type_at(tokens, index - 1) == "NEWLINE" else token
        for index, token in enumerate(tokens)
        if token.type not in ("NEWLINE", "BOXED")
    ]


def _braced_arguments(tokens: Tokens) -> list[Token]:
    """As in TeX, an argument with no braces is one character: `\\frac12`, `\\bar x`."""
    result = list(tokens)
    index = 0
    while index < len(result):
        position = index + 1
        for _ in range({"FRAC": 2, "ACCENT": 1}.get(result[index].type, 0)):
            if type_at(result, position) in ("NUMBER", "WORD", "COMMAND"):
                first = result[position]
                rest = []
                if first.type != "COMMAND" and first.text.isalnum() and len(first.text) > 1:
                    kind = "NUMBER" if first.text[1:].isdigit() else "WORD"
                    rest = [Token(kind, first.text[1:], first.start + 1, first.end)]
                    first = first._replace(text=first.text[0], end=first.start + 1)
                result[position : position + 1] = [*braced([first], first), *rest]
            position = group_end(result, position)
        index += 1
    return result


def _recurring_decimals(tokens: Tokens) -> list[Token]:
    """`0.8\\overline{3}` becomes the fraction that it stands for."""
    result = list(tokens)
    for index in reversed(range(len(tokens) - 4)):
        number, bar, _, period, closer = tokens[index : index + 5]
        shape = (number.type, bar.text, bar.gap, period.type, closer.type)
        whole, _, decimals = number.text.partition(".")
        has_point = number.end - number.start > len(whole)  # The scanner drops that of `0.`.
        digits = whole + decimals + period.text
        if shape == ("NUMBER", "bar", 0, "NUMBER", "CLOSE") and has_point and digits.isdigit():
            top = str(int(digits) - int(whole + decimals or 0))
            bottom = "9" * len(period.text) + "0" * len(decimals)
            sides = (braced([number.becoming("NUMBER", side)], number) for side in (top, bottom))
            result[index : index + 5] = [number.becoming("FRAC", "frac"), *chain(*sides)]
    return result


def _is_infix(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.type == "INFIX":
        return True
    if token.text == "C":
        return type_at(tokens, index - 1) == type_at(tokens, index + 1) == "NUMBER"
    return token.text == "choose" and type_at(tokens, index - 1) in ("NUMBER", "WORD", "CLOSE")


def _infixes(tokens: Tokens, bracketed: bool) -> list[Token]:
    """`n choose k` takes all of its bracket, unless a product there shows that it is a factor."""
    units: list[Tokens] = []
    marks = []
    for index, token in top_level(tokens):
        end = group_end(tokens, index)
        if _is_infix(tokens, index):
            marks.append(len(units))
        inside = _infixes(tokens[index + 1 : end - 1], True) if token.type in OPENERS else None
        units.append([token] if inside is None else [token, *inside, tokens[end - 1]])
    factors = any(unit[0].type in ("TIMES", "OVER", "POWER", "COMMA") for unit in units)
    for mark in reversed(marks):
        word = units[mark][0]
        alone = bracketed and len(marks) == 1 and not factors and word.text == "choose"
        if word.type == "INFIX" or alone:
            start, end = 0, len(units)
        else:
            start, end = _reach(units, mark, -1), _reach(units, mark, 1) + 1
        if start == mark or end == mark + 1:
            raise InputError("missing_operand", "This needs a value on each side.", word.span)
        top, bottom = (
            [token for unit in side for token in unit]
            for side in (units[start:mark], units[mark + 1 : end])
        )
        head = top[0].becoming("FRAC", word.text if word.type == "INFIX" else "binomial")
        units[start:end] = [[head, *braced(top, word), *braced(bottom, word)]]
        if word.type == "INFIX":
            break
    return [token for unit in units for token in unit]


def _reach(units: list[Tokens], mark: int, step: int) -> int:
    """How far an operand of `choose` runs: one unit, or a sum typed with no spaces."""
    edge = mark + step
    if not 0 <= edge < len(units):
        return mark
    while units[mark][0].text == "choose" and 0 <= edge + 2 * step < len(units):
        sign, later = units[edge + step][0], units[max(edge, edge + 2 * step)][0]
        if sign.type not in ("PLUS", "MINUS") or sign.gap or later.gap:
            break
        edge += 2 * step
    return edge


def _cases(tokens: Tokens) -> list[Token]:
    """LaTeX's `cases` becomes SymPy's `Piecewise`."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        if token.type != "BEGIN" or not token.text.endswith("cases"):
            result.append(token)
            index += 1
            continue
        end = group_end(tokens, index)
        comma = token.becoming("COMMA", ",")
        inside = [t for t in _cases(tokens[index + 1 : end - 1]) if t.type != "NEWLINE"]
        branches: list[Token] = []
        for row in filter(None, split(inside, _LINE_ENDS)):
            value, condition = _branch(row)
            branches += [*braced([*value, comma, *condition], token), comma]
        result += [token.becoming("BUILTIN", "Piecewise"), *braced(branches, token)]
        index = end
    return result


def _branch(row: Tokens) -> tuple[Tokens, Tokens]:
    cells = [cell for cell in split(row, ("AMP",)) if cell]
    if len(cells) != 2:
        message = "Write each case as: value & condition."
        raise InputError("bad_cases", message, (row[0].start, row[-1].end))
    value, condition = (_without_filler(cell) for cell in cells)
    if len(condition) == 1 and condition[0].text.lower() in OTHERWISE:
        return value, [condition[0].becoming("BUILTIN", "True")]
    return value, with_commas_as(condition, "LOGIC", "and")


def _without_filler(cell: Tokens) -> Tokens:
    while cell and (cell[0].text in _CASE_FILLER or cell[0].type == "COMMA"):
        cell = cell[1:]
    while cell and cell[-1].type in ("COMMA", "STOP", "SEMICOLON"):
        cell = cell[:-1]
    return cell


def script_end(tokens: Tokens, start: int) -> int:
    """The index after the signed atom that follows a ^ or _."""
    if type_at(tokens, start) in CLOSERS:
        return start
    return group_end(tokens, start + (type_at(tokens, start) == "MINUS"))

"""Reads the steps of an independence proof, such as `X _|_ Y | Z by decomposition`.

Each line becomes a string with one letter for the role of each word, and patterns match that.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from grader.errors import InputError, Span
from grader.maths.independence import GIVEN, RULES, SYMMETRY, Independence
from grader.maths.notation.proof_words import RULE_OF_ROLE, Word, words_of

_MOST_STATEMENTS = 100
_RUN = re.compile(r"(?<![V,&()0|])[V,&()0|]*P[V,&()0|P]*")
_SET = r"[()]*V(?:[()]*[,&]{0,2}\(*V)*[()]*"
_STATEMENT = re.compile(rf"({_SET})P({_SET})(?:\|({_SET}|[()]*0[()]*))?")
_CONDITIONING_WORD = re.compile(r"P[V,&()]*V[(),]*G(?=[()]*V(?![V,&()]*P))")
_BETWEEN_STATEMENTS = (r"&", r"\),?\(", r",")
_LINE_LABEL = re.compile(r"(?i)[a-z]\d*|[ivx]+")
_EXAMPLE = "such as A _|_ B | C by weak union"

Line = list[Word]


class Step(NamedTuple):
    statement: Independence
    rule: str
    """Empty if the line names none."""
    cited: tuple[Independence, ...]
    """Statements that the line spells out as what it starts from."""
    span: Span


class _Found(NamedTuple):
    statement: Independence
    start: int
    end: int


def read_steps(typed: str, variables: Sequence[str]) -> list[Step]:
    words = list(words_of(typed, variables))
    if surplus := [word for word in words if word.role == "P"][_MOST_STATEMENTS:]:
        message = f"A proof may hold at most {_MOST_STATEMENTS} statements."
        raise InputError("too_long", message, surplus[0].span)
    steps = [step for line in _lines(words) for step in _steps(line, variables)]
    if not steps:
        message = f"Give one step on each line, {_EXAMPLE}."
        raise InputError("not_a_step", message, (0, len(typed)))
    return steps


def read_statement(text: str, variables: Sequence[str]) -> Independence:
    first, *others = read_steps(text, variables)
    if others or first.rule or first.cited:
        raise InputError("not_a_step", "Give one statement, such as A _|_ B | C.", first.span)
    return first.statement


def variables_in(statements: Sequence[str]) -> list[str]:
    """The names in an author's statements, in the order in which they first appear."""
    names = re.findall(
        r"(?<![\\A-Za-z])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)?", " ".join(statements)
    )
    return list(dict.fromkeys(names))


def _roles(line: Line) -> str:
    return "".join(word.role for word in line)


def _span(line: Line) -> Span:
    return line[0].span[0], line[-1].span[1]


def _lines(words: Line) -> list[Line]:
    for match in _CONDITIONING_WORD.finditer(_roles(words)):  # X _|_ Y given Z
        words[match.end() - 1] = words[match.end() - 1]._replace(role="|")
    lines: list[Line] = []
    for match in re.finditer("[^;]+", _roles(words)):
        line, before = words[slice(*match.span())], _roles(lines[-1]) if lines else ""
        both = before + match[0]
        # A rule may stand on a line of its own, below or above its statement.
        rule_below = "P" in before and "P" not in match[0] and not re.search("[DWCSGA]", before)
        rule_above = "P" not in before and re.search("[DWCS]", before)
        if (rule_below or rule_above) and len(re.findall("[DWCS]", both)) == 1:
            lines[-1] += [line[0]._replace(role="-"), *line]
        else:
            lines += _split_at_arrows(line)
    return lines


def _split_at_arrows(line: Line) -> Iterator[Line]:
    """`A (given) => B (weak union)` is two steps, and `A => B by weak union` is one."""
    roles, start = _roles(line), 0
    for arrow in re.finditer(">", roles):
        before, after = roles[start : arrow.start()], roles[arrow.end() :]
        has_reason = re.search("[DWCS]", before) or re.fullmatch("[^P]*P[^P]*[GA][^P]*", before)
        if "P" in before and has_reason and "P" in after and re.search("[DWCS]", after):
            yield line[start : arrow.start()]
            start = arrow.start()
    yield line[start:]


def _steps(line: Line, variables: Sequence[str]) -> list[Step]:
    roles = _roles(line)
    if "P" not in roles and re.search("[?!V|DWCS]", roles):
        message = f"This is not a step. Give a statement and its rule, {_EXAMPLE}."
        raise InputError("not_a_step", message, _span(line))
    _check_words(line, variables)
    found = [each for run in _RUN.finditer(roles) for each in _statements(line, *run.span())]
    _check_loose_variables(line, found)
    rule = _rule(line)
    if not found or (rule in ("", GIVEN) and not re.search("P.*>.*P", roles)):
        return [Step(each.statement, rule, (), _span(line)) for each in found]
    conclusion = _conclusion(roles, found)
    later = found[found.index(conclusion) + 1 :]
    if later and not re.search("[<GA(]", roles[conclusion.end : later[0].start]):
        raise _two_steps(line[later[0].start : later[0].end])
    cited = (f.statement for f in found if f.statement not in conclusion.statement.both_ways)
    return [Step(conclusion.statement, "" if rule == GIVEN else rule, (*cited,), _span(line))]


def _remarks_start(roles: str) -> int:
    """Once the statement and its rule are both given, a line may go on in any words."""
    sign = roles.rfind("P")
    rule = re.search("[DWCS]", roles) or re.search("[GA](?![(,]*V)", roles)
    if rule is None:
        return len(roles)
    if rule.start() > sign:
        return rule.end()
    ending = re.compile(r"P[V,&()0|]*[<-](?![(-]*V)").match(roles, sign)
    return ending.end() if ending else len(roles)


def _check_words(line: Line, variables: Sequence[str]) -> None:
    roles = _roles(line)
    remarks, first_statement = _remarks_start(roles), roles.find("P")
    for position in (match.start() for match in re.finditer("[?!]", roles)):
        role, text, span = line[position]
        is_label = position < first_statement and re.match(r"\?(-|\)[^P,&])", roles[position:])
        is_reference = re.search(r"[<A][-&,(?]*$", roles[max(position - 8, 0) : position])
        if role == "?" and (
            position >= remarks or ((is_label or is_reference) and _LINE_LABEL.fullmatch(text))
        ):
            continue
        if text[0].isalpha() and len(text.partition("_")[0]) <= 2 and role == "?":
            message = f"{text} is not a variable here. Use {', '.join(variables)}."
            raise InputError("unknown_name", message, span)
        message = (
            f"{text} cannot be read here. Give a statement and one of "
            f"{', '.join(RULES)}, {SYMMETRY} or {GIVEN}, {_EXAMPLE}."
        )
        raise InputError("unknown_rule", message, span)


def _check_loose_variables(line: Line, found: list[_Found]) -> None:
    """In `X _|_ Y | Z + W`, reading on without the W would change what was said."""
    roles = _roles(line)
    for match in re.finditer("V", roles[: _remarks_start(roles)]):
        if not any(each.start <= match.start() < each.end for each in found):
            message = "This is outside the statement. Separate variables with commas."
            raise InputError("not_a_step", message, line[match.start()].span)


def _statements(line: Line, start: int, end: int) -> Iterator[_Found]:
    """Those in one unbroken run of variables and signs."""
    roles = _roles(line)
    signs = [start + match.start() for match in re.finditer("P", roles[start:end])]
    cuts = [_cut(line, *pair) for pair in pairwise(signs)]
    for low, high in pairwise([start, *cuts, end]):
        low = high - len(roles[low:high].lstrip(",&()|"))
        high = low + len(roles[low:high].rstrip(",&()|"))
        match = _STATEMENT.fullmatch(roles.replace(",|", ")|"), low, high)
        if not match or (not match[3] and re.match(r"\)*\|", roles[high:])):
            message = "A statement has variables on each side of _|_, then perhaps | and more."
            raise InputError("not_a_step", message, _span(line[low:high]))
        groups = (line[slice(*match.span(group))] for group in (1, 2, 3))
        sets = (frozenset(word.text for word in group if word.role == "V") for group in groups)
        yield _Found(Independence(*sets), low, high)


def _cut(line: Line, sign: int, next_sign: int) -> int:
    """Where one statement ends and the next begins, if only one place fits."""
    roles = _roles(line)
    start = max(sign, roles.rfind("|", sign, next_sign))
    for separator in _BETWEEN_STATEMENTS:
        places = list(re.compile(separator).finditer(roles, start, next_sign))
        if len(places) == 1:
            return places[0].start()
    raise _two_steps(line[sign : next_sign + 1])


def _rule(line: Line) -> str:
    """Symmetry is free, and `given` beside a rule only says what the rule is applied to."""
    named = [word for word in line if word.role in "DWC"]
    for word in named:
        if word.role != named[0].role:
            raise _two_steps([word])
    roles = _roles(named or line)
    rules = (rule for role, rule in RULE_OF_ROLE.items() if role in roles)
    return next(rules, GIVEN if re.search("[GA]", roles) else "")


def _conclusion(roles: str, found: list[_Found]) -> _Found:
    """The first statement after any arrow that no `from` or `and` leads to."""
    arrow = roles.rfind(">", 0, found[-1].start)
    candidates = [each for each in found if each.start > arrow]
    free = (c for c in candidates if not roles[: c.start].rstrip("(").endswith((*"<&GA",)))
    return next(free, candidates[0])


def _two_steps(words: Line) -> InputError:
    message = "Give each step its own line, with one rule, or separate steps with semicolons."
    return InputError("two_steps", message, _span(words))

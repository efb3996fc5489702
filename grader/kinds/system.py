"""One equation or several, judged by their solutions."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from grader.errors import InputError, Span
from grader.kinds.base import Printer, Setting, TypedKind, lines_text, verdict_of
from grader.maths import tree
from grader.maths.equations import LinearReport, check_linear, same_solutions
from grader.maths.notation.brackets import between, is_group, top_level, whole_span, with_commas_as
from grader.maths.notation.dressing import undressed, without_list_marks
from grader.maths.notation.layout import sides, statements
from grader.maths.notation.numbered import parse_numbered
from grader.maths.notation.scanner import Tokens
from grader.maths.scope import Scope
from grader.maths.tree import Node
from grader.verdicts import Evidence, Verdict

_MOST_EQUATIONS = 60


class Equation(NamedTuple):
    statement: Node
    """A relation, or an `or` of relations."""
    span: Span | None = None


def residual_of(statement: Node) -> Node:
    """Zero exactly where the statement holds."""
    options = statement.args if statement.op == "or" else (statement,)
    return tree.mul(*(tree.sub(*option.args) for option in options))


def read_equations(line: Tokens, scope: Scope) -> list[Equation]:
    """`a = b = c` is two equations. `x = 1 or x = 2` and `x = ±2` are one, with two options."""
    if line[0].text == "Eq" and is_group(line[1:]):
        line = with_commas_as(line[2:-1], "RELATION", "=") or line
    options = between(line, [index for index, token in top_level(line) if token.text == "or"])
    if len(options) == 1 and sum(token.type == "HEDGE" for token in line) == 1:
        signs = (("PLUS", "+"), ("MINUS", "-"))
        options = [[t.becoming(*sign) if t.type == "HEDGE" else t for t in line] for sign in signs]
    chains = []
    for option in options:
        forms, signs_typed = sides(option or line)
        nodes = [parse_numbered(form, scope) for form in forms]
        if set(signs_typed) != {"="} or (len(options) > 1 and len(nodes) > 2):
            message = "This is not an equation. Write it as left side = right side."
            raise InputError("not_an_equation", message, whole_span(line))
        chains.append([tree.relation(left, "=", right) for left, right in pairwise(nodes)])
    links = zip(*chains, strict=True)
    return [Equation(tree.joined("or", *link), whole_span(line)) for link in links]


@dataclass(frozen=True, kw_only=True)
class System(TypedKind[list[Equation]]):
    unknowns: list[str] = field(default_factory=list)
    """By default, every name in the solver's equations."""
    optional: list[str] = field(default_factory=list)
    """Unknowns that are zero, and that an answer may leave out altogether."""
    solved_values: bool = False
    """Accept a bare list of the unknowns' values."""

    def derived_options(self, answer: str, setting: Setting) -> dict[str, Any]:
        names = _names(self.read(answer, setting.scope))
        return {"unknowns": self.unknowns or [n for n in setting.scope.scalars if n in names]}

    def instructions(self) -> str:
        return f"Equations in {', '.join(self.unknowns)}, one on each line."

    def read(self, typed: str, scope: Scope) -> list[Equation]:
        lines = statements(undressed(without_list_marks(typed)))
        equations = [equation for line in lines for equation in read_equations(line, scope)]
        if not 0 < len(equations) <= _MOST_EQUATIONS:
            raise InputError("wrong_shape", f"Give from 1 to {_MOST_EQUATIONS} equations.", (0, 1))
        return equations

    def show(self, given: list[Equation], printer: Printer) -> str:
        return lines_text([printer(equation.statement) for equation in given], printer)

    def residuals(self, equations: list[Equation]) -> list[Node]:
        """With an equation for each optional unknown that was left out."""
        left_out = (name for name in self.optional if name not in _names(equations))
        return [
            *(residual_of(equation.statement) for equation in equations),
            *map(tree.name, left_out),
        ]

    def judge(self, given: list[Equation], expected: list[Equation], scope: Scope) -> Verdict:
        if not self.solved_values and self._is_solved(given) and not self._is_solved(expected):
            message = "These are values. Write the equations that relate the unknowns."
            return Verdict.wrong("solved_values", message)
        reference, answer = self.residuals(expected), self.residuals(given)
        if report := check_linear(reference, answer, self.unknowns, scope):
            return self._linear_verdict(report, given)
        comparison = same_solutions(reference, answer, self.unknowns, scope)
        return verdict_of(comparison, "other_solutions", "This has different solutions.")

    def _is_solved(self, equations: list[Equation]) -> bool:
        """Whether it mostly states values, with too few relations to stand without them."""
        unknowns = set(self.unknowns).difference(self.optional)
        counts = [len(_names([equation]) & unknowns) for equation in equations]
        relations = sum(count > 1 for count in counts)
        return relations < min(counts.count(1), len(unknowns))

    def _linear_verdict(self, report: LinearReport, given: list[Equation]) -> Verdict:
        if not report.false and report.rank == report.needed:
            evidence = Evidence.SYMBOLIC if report.exact else Evidence.NUMERIC
            return Verdict.correct(evidence, "Both reduce to the same linear system.")
        free = len(self.optional)
        score = (report.rank - free - len(report.false)) / max(report.needed - free, 1)
        if not report.false:
            message = "Each equation is true, but together they do not fix every unknown."
            return Verdict.wrong("too_few_equations", message, score=score)
        first = min(report.false[0], len(given) - 1)
        message = f"Equation {first + 1} does not hold."
        if len(report.false) > 1:
            message = f"Equations {', '.join(str(n + 1) for n in report.false)} do not hold."
        return Verdict.wrong(
            "false_equation",
            message,
            score=score,
            evidence=Evidence.COUNTEREXAMPLE,
            span=given[first].span,
        )


def _names(equations: list[Equation]) -> set[str]:
    return set().union(*(tree.free_names(equation.statement) for equation in equations))

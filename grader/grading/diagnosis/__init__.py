"""Why a wrong answer is wrong, in words that are true and that do not give the right one away."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from grader.course.key import Part
from grader.errors import InputError
from grader.grading.diagnosis.attempt import Attempt, Finding
from grader.grading.diagnosis.entries import first_wrong_entry, rearranged
from grader.grading.diagnosis.examples import is_slow
from grader.grading.diagnosis.facts import broken_fact, fact_faults, other_bound
from grader.grading.diagnosis.slips import open_slips, secret_slip
from grader.grading.diagnosis.writing import false_link, rounded_coefficients, slips_of_the_pen
from grader.kinds.base import TypedKind
from grader.kinds.formula import Formula
from grader.maths import values
from grader.maths.symbolic.normal_form import proves_equal
from grader.maths.symbolic.sympy_client import SYMPY_ALLOWED
from grader.verdicts import Verdict

__all__ = ["diagnosed", "fact_faults"]

# The kind has already said what matters most about these.
_EXPLAINED = ("too_few_digits", "not_closed_form", "undefined", "false_link", "wrong_family")
_readings: dict[object, Any] = {}


def diagnosed(part: Part, given: Any, verdict: Verdict) -> Verdict:
    """The verdict on a wrong answer, with more to say. Its status and score never change."""
    token = SYMPY_ALLOWED.set(False)
    try:
        with values.precision(values.START_BITS):
            return _with_findings(part, given, verdict)
    except Exception as error:  # A hint is never worth a grade.
        detail = f"{verdict.detail} No diagnosis: {type(error).__name__}.".lstrip()
        return replace(verdict, detail=detail)
    finally:
        SYMPY_ALLOWED.reset(token)


def _with_findings(part: Part, given: Any, verdict: Verdict) -> Verdict:
    if link := false_link(part, given):
        return replace(verdict, note=link.note, feedback=link.feedback)
    mistake = _known_mistake(part, given)
    attempt = None if verdict.note in _EXPLAINED else Attempt.of(part, given)
    findings = _about_values(attempt, mistake) if attempt else [mistake]
    if verdict.note == "false_equation" and not mistake:
        findings = [rounded_coefficients([equation.statement for equation in given])]
    found = [finding for finding in findings if finding]
    if not found:
        return verdict
    said = [finding.feedback for finding in found]
    # "Equation 2 does not hold" reads best first, and "Check row 2" last.
    if not any(finding.names_entry for finding in found):
        said.insert(len(said) if attempt else 0, verdict.feedback)
    return replace(
        verdict,
        note=(mistake or found[0]).note,
        feedback=" ".join(filter(None, said)),
        detail=" ".join(filter(None, (*(finding.detail for finding in found), verdict.detail))),
    )


def _about_values(attempt: Attempt, mistake: Finding | None) -> list[Finding | None]:
    pair = first_wrong_entry(attempt)
    # Someone who only mistyped is not helped by hearing that the value makes no sense.
    first = next(slips_of_the_pen(attempt.part, pair), None) if pair else None
    first = first or broken_fact(attempt)
    if mistake and first and first.note == "breaks_condition":
        first = None  # Two of the author's hints at once would crowd each other.
    if not first and not mistake:
        slip = next(open_slips(pair), None) if pair else None
        first = slip._replace(names_entry=True) if slip else other_bound(attempt)
    alone = len(attempt.entries) == 1
    return [first, mistake, secret_slip(pair) if pair and alone else rearranged(attempt)]


def _known_mistake(part: Part, given: Any) -> Finding | None:
    for mistake in part.mistakes:
        with suppress(InputError):  # `grader verify` reports one that cannot be read.
            if _same(part, given, _reading(part, mistake["answer"])):
                return Finding("known_mistake", mistake["hint"])
    return None


def _same(part: Part, given: Any, mistake: Any) -> bool:
    assert isinstance(part.kind, TypedKind)
    if isinstance(part.kind, Formula) and any(map(is_slow, (given[0], mistake[0]))):
        return proves_equal(mistake[0], given[0], part.scope)
    return part.kind.same(given, mistake, part.scope)


def _reading(part: Part, text: str) -> Any:
    assert isinstance(part.kind, TypedKind)
    identity = (part.id, part.answer, part.scope, text)
    if identity not in _readings:
        _readings[identity] = part.kind.read(text, part.scope)
    return _readings[identity]

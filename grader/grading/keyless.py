"""Checking a submission with no key: only whether each answer can be read."""

from collections.abc import Mapping
from dataclasses import replace

from grader.course.course import Course, Paper
from grader.grading.judging import BLANK, UNCHECKED, read_part
from grader.grading.marking import Answer, Work
from grader.grading.report import Mark, Report
from grader.kinds.base import CodeKind
from grader.sandbox.sources import code_files
from grader.verdicts import Verdict


def has_key(course: Course) -> bool:
    """False of a public snapshot."""
    exercises = map(course.exercise, course.exercise_ids)
    return any(part.answer or part.fault for exercise in exercises for part in exercise.parts)


def read_work(paper: Paper, work: Work) -> Report:
    """As `mark_work`, but it judges nothing and runs no code."""
    marks = []
    for part in paper.parts.values():
        answer = work.answers.get(part.id, Answer(""))
        if isinstance(part.kind, CodeKind):
            verdict = _read_code(part.kind, work.files)
        elif answer.problem:
            verdict = Verdict.invalid(answer.problem)
        else:
            verdict = read_part(part, answer.text)
        marks.append(Mark(part, answer.text, verdict, answer.line))
    return Report(paper, marks, work.notices)


def _read_code(kind: CodeKind, files: Mapping[str, bytes]) -> Verdict:
    if not (names := code_files(files, kind.file)):
        return replace(BLANK, feedback=f"No code was found: expected {kind.file} or a notebook.")
    return replace(UNCHECKED, read_as=f"Code in {names[0]}, which was not run.")

"""Every kind of answer: each row of the test cases once, with the diagnosis of the wrong ones."""

import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple
from unittest.mock import patch

import grader
from benchmarks.accuracy import load_pairs
from benchmarks.speed.measuring import CASES, Settings, Usage, in_new_process, require, timed
from benchmarks.speed.table import Row, duration
from grader.maths.symbolic import sympy_client

SECONDS, SHARE = 0.02, 0.99


class Answer(NamedTuple):
    part: str
    kind: str
    usage: Usage
    asked_sympy: bool


def rows(_: Settings) -> Iterator[Row]:
    grader.list_parts()  # Compiles any missing key here, so that SymPy is not loaded there.
    answers = in_new_process(judge_cases)
    usual = [answer for answer in answers if not answer.asked_sympy]
    share = sum(answer.usage.wall <= SECONDS for answer in usual) / len(usual)
    yield Row(
        "any kind of answer, without SymPy",
        f"{share:.1%} within {duration(SECONDS)}; {_spread(usual)}",
        target=f"{SHARE:.0%} within {duration(SECONDS)}",
        met=share >= SHARE,
    )
    fallbacks = [answer for answer in answers if answer.asked_sympy]
    listed = ", ".join(f"`{answer.part}` {duration(answer.usage.wall)}" for answer in fallbacks)
    yield Row("answers that fall back on SymPy; the first starts it", listed or "none")
    for kind in sorted({answer.kind for answer in usual}):
        yield Row(f"kind `{kind}`", _spread([answer for answer in usual if answer.kind == kind]))


def judge_cases() -> list[Answer]:
    course, answers, asked = grader.Course.open(), [], []
    grader.list_parts(course=course)
    ask = sympy_client.ask

    def noting(*question: object) -> object:
        asked.append(sympy_client.SYMPY_ALLOWED.get())
        return ask(*question)

    with patch.object(sympy_client, "ask", noting):
        for row in load_pairs(CASES / "answers.jsonl"):
            asked.clear()
            verdict, usage = timed(partial(grader.judge, row["part"], row["answer"], course=course))
            allowed = ("incorrect", "partial") if row["expect"] == "wrong" else (row["expect"],)
            require(verdict.status.value in allowed, f"{row} was judged {verdict.status.value}")
            kind = course.part(row["part"]).kind_name
            answers.append(Answer(row["part"], kind, usage, any(asked)))
    return answers


def _spread(answers: Sequence[Answer]) -> str:
    median = statistics.median(answer.usage.wall for answer in answers)
    slowest = max(answer.usage for answer in answers)
    return f"{len(answers)} answers, median {duration(median)}, slowest {slowest}"

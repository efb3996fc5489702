from dataclasses import replace

import pytest

from grader.authoring.verification import verify
from grader.grading.judging import judge_part
from grader.maths.symbolic.sympy_client import SYMPY_ALLOWED


def test_the_whole_course_passes_and_every_key_is_computed_independently(course):
    outcomes = list(verify(course, course.exercise_ids))
    assert [fault for outcome in outcomes for fault in outcome.faults.values()] == []
    assert {o.exercise: o.unchecked for o in outcomes if o.unchecked} == {}
    assert all(outcome.checks for outcome in outcomes)


def test_the_key_follows_the_parameters_with_no_edit_to_the_solver(draft):
    draft.borrow("tail-bounds")
    draft.edit("exercises/tail-bounds.yaml", "params: {n: 6, p: 0.4", "params: {n: 8, p: 0.3")
    draft.borrow("three-tails")
    draft.edit("exercises/three-tails.yaml", "{run: 3, heads: 1/2}", "{run: 4, heads: 1/3}")
    course = draft.open()
    answers = {
        "tail-bounds.chebyshev": "8*0.3*0.7/1.6^2",
        "tail-bounds.exact": "0.194",
        "three-tails.expected-steps": "1.5 + 1.5^2 + 1.5^3 + 1.5^4",
        "three-tails.step-equations": "D(S) = D(H); D(H) = 3/2 + D(T); "
        "3D(T) = 3 + D(H) + 2D(TT); 3D(TT) = 3 + D(H) + 2D(TTT); 3D(TTT) = 3 + D(H)",
    }
    assert [judge_part(course.part(p), text).score for p, text in answers.items()] == [1] * 4
    assert "S, H, T, TT, TTT, TTTT" in course.exercise("three-tails").statement


@pytest.mark.parametrize(
    ("part", "typed", "score"),
    [
        ("tail-bounds.chebyshev", "0.36", 0.5),
        ("poisson-clt.sample-size", "266", 1),
        ("poisson-clt.sample-size", "267", 1),
        ("poisson-clt.sample-size", "268", 0),
    ],
)
def test_alternatives_earn_their_credit(course, part, typed, score):
    assert judge_part(course.part(part), typed).score == score


def test_an_answer_that_may_be_an_alternative_is_left_for_staff(course):
    alternative = {"answer": "limit(sin(t)/(2*t), t, 0)", "credit": 1, "feedback": ""}
    part = replace(course.part("tail-bounds.markov"), alternatives=[alternative])
    token = SYMPY_ALLOWED.set(False)  # As when SymPy runs out of time.
    try:
        assert [judge_part(part, typed).status for typed in ("1/2", "3/5")] == ["review", "correct"]
    finally:
        SYMPY_ALLOWED.reset(token)

import json
from dataclasses import replace

import pytest

import grader
from grader.gradescope.results import results_of, results_text
from grader.grading.marking import CodeRules, mark_work
from grader.grading.sheets.sheet import read_sheet
from grader.verdicts import Case, Ranking, Status, Verdict

RIGHT = "coins.mean: 3.5\ncoins.all-heads: 2^-7\n"
WRONG = "coins.mean: 7\ncoins.all-heads: 2^-6\n"


def results(coins, assignment, sheet, **options):
    return grader.grade(
        {"answers.txt": sheet.encode()}, assignment, course=coins, **options
    ).results


def seen_by_student(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    total = results["score"] if len(tests) == len(results["tests"]) else None
    return json.dumps([total, results["output"], results["extra_data"], tests])


def with_verdict(coins, assignment, verdict):
    report = grader.grade({"answers.txt": RIGHT.encode()}, assignment, course=coins).report
    marks = [replace(report.marks[0], verdict=verdict), *report.marks[1:]]
    return json.loads(results_text(results_of(replace(report, marks=marks))))


@pytest.mark.parametrize(("sheet", "score"), [(RIGHT, 10), (WRONG, 0), ("", 0)])
def test_the_order_and_the_maximum_never_change(coins, sheet, score):
    graded = results(coins, "hints", sheet)
    rows = [(test["number"], test["tags"], test["max_score"]) for test in graded["tests"]]
    assert rows == [
        ("01.01", ["coins.mean"], 4),
        ("01.02", ["coins.all-heads"], 6),
        ("01.03", ["coins.why"], 0),
    ]
    assert graded["score"] == sum(test["score"] for test in graded["tests"]) == score
    assert graded["output_format"] == "text"
    assert [test["status"] for test in graded["tests"][:2]] == ["passed" if score else "failed"] * 2


def test_under_format_right_and_wrong_look_alike_but_staff_get_scores(coins):
    right, wrong = results(coins, "format", RIGHT), results(coins, "format", WRONG)
    assert (right["score"], wrong["score"]) == (10, 0)
    as_right = seen_by_student(wrong).replace("read as  7", "read as  3.5").replace("-6", "-7")
    assert as_right == seen_by_student(right)
    assert "read as  3.5" in right["output"]


@pytest.mark.parametrize(
    ("policy", "hint", "answer"),
    [("format", 0, 0), ("verdict", 0, 0), ("hints", 1, 0), ("solution", 1, 1)],
)
def test_each_policy_shows_what_it_allows(coins, policy, hint, answer):
    graded = results(coins, policy, WRONG)
    assert ("Not every flip" in seen_by_student(graded)) == hint
    assert ("7/2" in json.dumps(graded)) == answer


def test_an_essay_is_listed_for_staff(coins):
    graded = results(coins, "hints", RIGHT + "coins.why: By symmetry.")
    assert graded["score"] == 10
    assert graded["extra_data"]["pending"] == ["coins.why"]
    assert "Staff will mark: coins.why" in graded["output"]


@pytest.mark.parametrize("policy", ["hints", "solution"])
def test_our_fault_is_no_silent_zero_and_hides_its_cause(coins, policy):
    graded = with_verdict(coins, policy, Verdict.error("crash", "expected 0.271828"))
    assert "Staff will mark: coins.mean" in graded["output"]
    assert "0.271828" not in json.dumps(graded)


def test_text_is_storable_and_within_the_limit(coins):
    verdict = Verdict.wrong("differs", "a\0\ud800" + "long\n" * 50_000)
    verdict = replace(verdict, leaderboard=(Ranking("error", float("nan"), "asc"),))
    graded = with_verdict(coins, "hints", verdict)
    output = graded["tests"][0]["output"]
    assert len(output.encode()) < 100_000
    assert "\0" not in output
    assert graded["leaderboard"] == [{"name": "error", "value": "nan", "order": "asc"}]


def test_a_figure_is_shown_and_the_text_beside_it_stays_text(coins):
    verdict = Verdict(Status.CORRECT, 1, feedback="<b>P(X<a)", image="AAAA")
    test = with_verdict(coins, "hints", verdict)["tests"][0]
    assert test["output_format"] == "html"
    assert "&lt;b&gt;P(X&lt;a)" in test["output"]
    assert "base64,AAAA" in test["output"]


def test_a_suite_gives_a_test_for_each_case(coins):
    cases = (
        Case("public", 1, 1, True, visibility="visible"),
        Case("later", 0, 3, False, "Differs.", "expected 42", visibility="after_published"),
    )
    verdict = Verdict(Status.PARTIAL, 0.25, cases=cases)
    graded = with_verdict(coins, "hints", verdict)
    rows = [(t["score"], t["max_score"], t["visibility"], t["tags"]) for t in graded["tests"][:2]]
    assert rows == [(1, 1, "visible", ["coins.mean"]), (0, 3, "after_published", ["coins.mean"])]
    assert graded["output"].startswith("More checks follow")
    assert "42" not in json.dumps(graded)
    withheld = with_verdict(coins, "format", verdict)["tests"]
    assert {test["visibility"] for test in withheld} == {"after_published"}


def test_past_the_deadline_sympy_is_not_asked(coins):
    from grader.maths.symbolic.sympy_client import SYMPY_ALLOWED

    def judge(part, typed):
        allowed.append(SYMPY_ALLOWED.get())
        return Verdict.correct()

    paper, allowed = coins.paper("hints"), []
    for rules in (CodeRules(deadline=0), CodeRules()):
        mark_work(paper, read_sheet(RIGHT, paper), rules, judge)
    assert allowed == [False] * 3 + [True] * 3

"""Known mistakes, and the diagnoses that need nothing from the spec."""

from dataclasses import replace

import pytest

from grader.grading import diagnosis
from grader.grading.judging import judge_part
from grader.maths.symbolic import sympy_client

NAMES = "a:positive b:positive p:probability"
SAMPLE = "n:count x:natural:n theta:positive"


@pytest.mark.parametrize(
    ("key", "typed", "note", "said"),
    [
        ("a*b", "3*a*b", "constant_factor", "This is off by a constant factor."),
        ("a*b", "a*b + 2", "constant_term", "This is off by an added constant."),
        ("a*b", "a", "missing_name", "This does not depend on b, but it should."),
        ("a^2", "a^2*b", "needless_name", "This depends on b, but it should not."),
        ("a - b", "a + b", "wrong_sign", "This has the wrong sign when a = "),
        ("1/a", "a", "wrong_way", "This rises as a goes from 0.9 to 2, but it should fall."),
        ("a^2*b", "a*b", "one_name", "the way your answer depends on a."),
        ("a/3", "0.333*a", "inexact", "A formula must be exact."),
        ("1/3", "333/1000", "inexact", "A fraction is taken as exact."),
        ("1/3", "0.33", "too_few_digits", "More digits are needed."),
        ("a/(a + b)", "a/a + b", "missing_brackets", "brackets may be missing"),
        ("(a - 1)/(b + 2)", "a - 1/b + 2", "missing_brackets", "brackets may be missing"),
        ("p*a^(b - 1)", "p*a^b - 1", "missing_brackets", "brackets may be missing"),
        ("exp(-1/3)", "e^-1/3", "missing_brackets", "brackets may be missing"),
        ("3/5", "2.4/4 = 0.4", "false_link", "one is 0.6 and the other is 0.4"),
    ],
)
def test_general_hints(make_part, key, typed, note, said):
    verdict = judge_part(make_part(key, NAMES), typed)
    assert verdict.note == note
    assert said in verdict.feedback


@pytest.mark.parametrize(
    ("kind", "key", "typed", "secret", "other_key"),
    [
        ("num", "3/10", "-0.3", "the negative of", "1/7"),
        ("num", "3/10", "10/3", "the reciprocal of", "1/7"),
        ("num", "exp(-1)", "0.632", "1 minus", "1/7"),
        ("num", "3/10", "0.6", "2 times", "1/7"),
        ("num", "14", "13.9", "within 2%", "1/7"),
        ("expr", "a*b", "-a*b", "the negative of", "5*a*b"),
        ("expr", "a*b", "2*a*b", "2 times", "5*a*b"),
        ("expr", "a/b", "b/a", "the reciprocal of", "a^2/b"),
        ("expr", "p^2", "1 - p^2", "1 minus", "p^3"),
        ("mat", "[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]", "columns exchanged", "[[1, 7], [8, 4]]"),
        ("vec", "[1, 5]", "[5, 1]", "the opposite order", "[7, 9]"),
        ("dist", "Beta(2, 3)", "Beta(3, 2)", "the opposite order", "Beta(7, 9)"),
        ("num", "3/5", "0.1 = 0.6", "", "1/7"),
        ("num", "3/5", "0.6 = 0.1 = 0.2", "", "1/7"),
    ],
)
def test_what_would_give_the_answer_away_is_only_in_the_detail(
    make_part, kind, key, typed, secret, other_key
):
    """The student would read the very same words if the key were another."""
    verdict, other = (judge_part(make_part(k, NAMES, kind), typed) for k in (key, other_key))
    assert secret in verdict.detail
    assert (verdict.status, verdict.feedback) == (other.status, other.feedback)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("sum(x_i)*log(theta) - theta + 5", "depends on n"),
        ("exp(-n*theta)*theta^sum(x_i)", "no logarithm"),
        ("n*theta - sum(x_i)*log(theta) + n", "constant factor"),
    ],
)
def test_an_added_constant_is_ignored_where_the_part_ignores_it(make_part, typed, said):
    part = make_part("sum(x_i)*log(theta) - n*theta", SAMPLE, up_to_constant=["theta"])
    assert said in judge_part(part, typed).feedback


def test_a_name_that_a_constraint_ties_to_the_others_is_not_called_needless(make_part):
    part = make_part("1/b", "a:count b:count n:count", given=["n = a + b"])
    assert "but it should stay the same" in judge_part(part, "1/n").feedback


def test_nothing_is_said_of_a_name_that_only_a_stand_in_function_uses(make_part):
    part = make_part("2*s", "mu:real s:positive")
    function = {"name": "M", "function": True, "examples": ["exp(mu*t)"]}
    part = replace(part, symbols=[*part.symbols, function], answer="M(s)/s")
    verdict = judge_part(part, "M(s)*s")
    assert (verdict.status, verdict.feedback) == ("incorrect", "")


def test_an_entry_is_named(make_part):
    part = make_part("Beta(a + 1, a*b)", NAMES, "dist")
    feedback = judge_part(part, "Beta(a + 1, a)").feedback
    assert feedback == "Parameter 2 does not depend on b, but it should."


def test_a_known_mistake_is_matched_by_equivalence_and_follows_the_fact(make_part):
    part = make_part("a/(a + b)", NAMES, facts=["probability"], mistakes={"a/b": "Those are odds."})
    verdict = judge_part(part, r"\frac{2a}{2b}")
    assert verdict.note == "known_mistake"
    assert verdict.feedback.startswith("This exceeds 1")
    assert verdict.feedback.endswith("Those are odds.")


def test_a_choice_gets_no_hint_but_the_authors(make_part):
    part = make_part("a, b", kind="several", choices=["a", "b", "c"], mistakes={"c": "Try it."})
    assert [judge_part(part, typed).feedback for typed in ("a", "a b c", "c")] == [
        "",
        "",
        "Try it.",
    ]


def test_an_unreadable_known_mistake_costs_nothing(make_part):
    part = make_part("2", mistakes={"(": "Never.", "3": "Count again."})
    verdict = judge_part(part, "3")
    assert (verdict.status, verdict.feedback) == ("incorrect", "Count again.")


def test_a_crash_in_a_diagnosis_leaves_the_verdict(make_part, monkeypatch):
    monkeypatch.setattr(diagnosis, "broken_fact", lambda _: 1 / 0)
    verdict = judge_part(make_part("[1, 2, 3]", kind="vec"), "[1, 2, 4]")
    assert (verdict.status, verdict.score) == ("partial", 0.5)
    assert "ZeroDivisionError" in verdict.detail


def test_a_diagnosis_never_starts_sympy(make_part, monkeypatch):
    monkeypatch.setattr(sympy_client, "_workers", {})
    monkeypatch.setattr(sympy_client, "_start", lambda: pytest.fail("SymPy was started"))
    part = make_part("2", mistakes={"limit(sin(t)/t, t, 0)": "A limit."})
    assert judge_part(part, "5").status == "incorrect"

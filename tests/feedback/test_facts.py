"""Diagnosis from what a spec says that an answer is."""

import pytest
from pydantic import ValidationError

from grader.course.facts import Fact
from grader.grading.diagnosis import fact_faults
from grader.grading.judging import judge_part

MACHINE = "b:probability r:probability"
SAMPLE = "n:count x:natural:n theta:positive"
RATE = "lambda:positive x:positive"
POISSON = {"is": "maximiser", "of": "sum(x_i)*log(theta) - n*theta", "in": "theta"}
COIN = {"is": "maximiser", "of": "p^2*(1 - p)^3", "in": "p", "between": [0, 1]}
HALF_LINE = {"in": "x", "between": [0, "oo"]}
PARTS = {
    "chance": ("r/(b + r)", MACHINE, "expr", ["probability"]),
    "variance": ("a^2", "a:real", "expr", ["variance"]),
    "matrix": ("[[1 - b, b], [r, 1 - r]]", MACHINE, "mat", ["stochastic"]),
    "stationary": ("[1/3, 2/3]", "", "vec", [{"is": "stationary", "of": "[[0, 1], [1/2, 1/2]]"}]),
    "thirds": ("[1/3, 1/3, 1/3, 0]", "", "vec", ["distribution"]),
    "estimator": ("xbar", SAMPLE, "expr", [POISSON]),
    "loss": ("xbar", SAMPLE, "expr", [POISSON | {"is": "minimiser", "of": "sum((x_i - theta)^2)"}]),
    "coin": ("2/5", "", "num", [COIN]),
    "restricted": ("0.5", "", "num", [COIN | {"among": [0.2, 0.5, 0.7]}]),
    "listed": ("2", "", "num", [COIN | {"among": [1, 2], "of": "[3, 4]", "called": "the odds"}]),
    "density": ("lambda*exp(-lambda*x)", RATE, "expr", [{"is": "density", **HALF_LINE}]),
    "normal": (
        "exp(-x^2/2)/sqrt(2*pi)",
        "x:real",
        "expr",
        [{"is": "density", "in": "x", "between": ["-oo", "oo"]}],
    ),
    "cdf": ("1 - exp(-lambda*x)", RATE, "expr", [{"is": "cdf", **HALF_LINE}]),
    "pmf": ("p*(1 - p)^x", "p:probability x:natural", "expr", [{"is": "pmf", **HALF_LINE}]),
    "upper": ("3/5", "", "num", [{"is": "upper-bound", "of": "0.1792", "called": "P(X ≥ 4)"}]),
    "lower": ("2*t^2", "t:probability", "expr", [{"is": "lower-bound", "of": "2*t"}]),
    "edge": (
        "r/(b + r)",
        MACHINE,
        "expr",
        [{"holds": "answer = 1", "when": {"b": 0}, "hint": "Hm?"}],
    ),
    "rising": ("[1, 2]", "", "vec", [{"holds": "answer_1 <= answer_2", "hint": "It never falls."}]),
}


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("chance", "r/b", "This exceeds 1 when b = 0.1, r = 0.7, but a probability never does."),
        ("chance", "r - 1", "This is negative when r ="),
        ("variance", "a", "negative when a = -1, but a variance never is"),
        ("matrix", "[[1 - b, b], [0.4, 0.5]]", "Row 2 adds up to 0.9, but"),
        ("matrix", "[[1 - b, r], [b, 1 - r]]", "Row 1 adds up to 0.2 when b = 0.9, r = 0.1"),
        ("matrix", "[[1 + b, -b], [r, 1 - r]]", "Row 1, column 2 is negative"),
        ("stationary", "[1/2, 1/2]", "Your vector changes when multiplied by the transition"),
        ("stationary", "[1, 2]", "The entries add up to 3"),
        ("estimator", "1/xbar", "On the sample 1, 2, 6, the likelihood is still rising at your"),
        ("estimator", "sum(x_i)", "the likelihood is already falling at your estimate, 9."),
        ("estimator", "-xbar", "your estimate is -3, but theta cannot be below 0"),
        ("estimator", "theta", "An estimator may use only the data"),
        ("loss", "min(x)", "the loss is still falling at your estimate, 1."),
        ("loss", "max(x)", "the loss is already rising at your estimate, 6."),
        ("coin", "3/5", "The likelihood is already falling at your estimate."),
        ("coin", "2", "p cannot be above 1"),
        ("restricted", "0.4", "not one of the values that p may take"),
        ("restricted", "0.2", "Another of the candidates makes the likelihood larger."),
        ("restricted", "0.7", "Another of the candidates makes the likelihood larger."),
        ("listed", "1", "makes the odds larger"),
        ("density", "exp(-lambda*x)", "This does not integrate to 1 when lambda = 2"),
        ("density", "-lambda*exp(-lambda*x)", "negative"),
        ("normal", "exp(-x^2/2)", "This does not integrate to 1, as a density must."),
        ("cdf", "exp(-lambda*x)", "This falls as x grows"),
        ("cdf", "(1 - exp(-lambda*x))/2", "A CDF tends to 1 as x tends to infinity"),
        ("cdf", "1 - exp(-lambda*x)/2", "A CDF tends to 0 as x tends to 0"),
        ("pmf", "p*(1 - p)^(x + 1)", "do not add up to 1"),
        ("upper", "0.1", "This is below P(X ≥ 4), so it cannot be an upper bound."),
        ("upper", "0.8", "This does bound P(X ≥ 4), but it is not the bound asked for."),
        ("lower", "3*t", "cannot be a lower bound"),
        ("edge", "1/2", "This is 0.5 when b = 0. Hm?"),
        ("rising", "[3, 1]", "It never falls."),
    ],
)
def test_a_broken_fact_is_named(make_part, name, typed, said):
    part = make_part(*PARTS[name])
    assert not fact_faults(part)
    assert said in judge_part(part, typed).feedback


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("chance", "b/(b + r)"),
        ("matrix", "[[b, 1 - b], [r, 1 - r]]"),
        ("thirds", "[0.333, 0.333, 0, 0.333]"),
        ("density", "exp(-x/lambda)/lambda"),
        ("density", "1000*exp(-1000*x)"),
        ("density", "1/(1 + x)^2"),
        ("density", "exp(-x)/sqrt(pi*x)"),
        ("density", "exp(-(x - 40)^2/2)/sqrt(2*pi)"),
        ("density", "Piecewise((1/3, x < 3), (0, True))"),
        ("normal", "1/(pi*(1 + x^2))"),
        ("normal", "exp(-abs(x - 1))/2"),
        ("normal", "50*exp(-(50*(x - 1))^2/2)/sqrt(2*pi)"),
        ("cdf", "1 - 1/log(e + x)"),
        ("pmf", "(1 - p)*p^x"),
        ("pmf", "1/((x + 1)*(x + 2))"),
        ("edge", "r^2/(b + r^2)"),
    ],
)
def test_a_wrong_answer_that_keeps_the_facts_is_not_accused(make_part, name, typed):
    verdict = judge_part(make_part(*PARTS[name]), typed)
    assert verdict.status in ("incorrect", "partial")
    assert not verdict.note.startswith("breaks")
    assert "No diagnosis" not in verdict.detail


@pytest.mark.parametrize(
    ("fact", "fault"),
    [
        ("probability", "the right answer breaks it"),
        (COIN, "the right answer breaks it"),
        ({"holds": "answer < nonsense", "hint": "x"}, "cannot be used"),
        ({"is": "stationary", "of": "[[1, 0], [0, 1]]"}, "the right answer breaks it"),
        ({"is": "density", "in": "y", "between": [0, 1]}, "y is not among the symbols"),
    ],
)
def test_an_unsound_fact_is_reported_and_never_used(make_part, fact, fault):
    part = make_part("7", kind="num", facts=[fact])
    (reported,) = fact_faults(part)
    assert fault in reported
    verdict = judge_part(part, "9")
    assert (verdict.status, verdict.feedback) == ("incorrect", "")


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ({"is": "maximiser", "in": "p"}, "maximiser needs `of`"),
        ({"is": "probability", "of": "p"}, "probability takes no `of`"),
        ({"holds": "answer > 0"}, "condition needs `hint`"),
        ({"is": "likely"}, "probability"),
    ],
)
def test_a_malformed_fact_is_refused(fact, message):
    with pytest.raises(ValidationError, match=message):
        Fact.model_validate(fact)

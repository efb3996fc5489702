"""Slips in the theory exercises, carried correctly into the next part."""

import pytest

from grader.grading.follow_through import followed
from grader.grading.judging import judge_part
from grader.grading.report import Mark


@pytest.mark.parametrize(
    ("exercise", "earlier", "slip", "later", "carried"),
    [
        ("exponential-lifetime", "cdf", "1 - e^(-x/lam)", "density", "e^(-x/lam)/lam"),
        ("candy-quality", "cdf", "20/95, 35/95, 85/95, 1", "mean", "250/95"),
        (
            "dkw-guarantee",
            "margin",
            "sqrt(ln(1/alpha)/(2n))",
            "level",
            "delta - sqrt(-ln(alpha)/(2n))",
        ),
        (
            "hoeffding",
            "bound",
            "exp(-2n eps^2/(b - a)^2)",
            "sample-size",
            "(b - a)^2 ln(1/delta)/(2 eps^2)",
        ),
        ("convergence", "best-s", "ln(a/p)", "rate", "a ln(a/p) - ln(1 - p + a)"),
        ("convergence", "rate", "a ln(a/p)", "curvature", "1/a"),
        ("convergence", "quadratic", "4 eps^2", "chernoff", "2 exp(-4 n eps^2)"),
        ("convergence", "chernoff", "exp(-2 n eps^2)", "series", "1/(exp(2 eps^2) - 1)"),
    ],
)
def test_a_carried_slip_earns_half(course, exercise, earlier, slip, later, carried):
    first, second = (course.part(f"{exercise}.{name}") for name in (earlier, later))
    marks = [Mark(first, slip, judge_part(first, slip))]

    def score(typed):
        return followed(second, typed, judge_part(second, typed), marks).score

    assert score(carried) == 0.5
    assert score(f"3 * ({carried})") == 0

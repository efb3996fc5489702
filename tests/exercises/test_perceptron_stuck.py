from fractions import Fraction
from random import Random
from runpy import run_path

import pytest

from grader.grading.judging import judge_part


@pytest.fixture(scope="module")
def checker(course):
    return run_path(str(course.root / "reference" / "perceptron_stuck.py"))


def one_update_at_a_time(points):
    w, before = (0, 0), None
    while w != before:
        before = w
        for a, b in points:
            if w[0] * a + w[1] * b <= 0:
                w = (w[0] + a, w[1] + b)
    return w


def samples():
    random = Random(1)
    for _ in range(1500):
        reaches = random.choices([2, 8, 60], k=random.randint(1, 5))
        yield [(random.randint(1, 3), random.randint(-reach, reach)) for reach in reaches]


def test_skipping_repeated_passes_changes_nothing(checker):
    for points in samples():
        assert checker["final_vector"](points) == one_update_at_a_time(points)


def test_the_shortcut_never_rules_out_a_witness(checker):
    ruled_out = 0
    for points in samples():
        rows = [list(map(Fraction, point)) for point in points]
        if checker["all_separators_are_close"](rows, Fraction(9, 10)):
            a, b = one_update_at_a_time(points)
            assert 100 * a**2 >= 81 * (a**2 + b**2)
            ruled_out += 1
    assert ruled_out > 100


def test_a_cosine_at_the_limit_is_not_below_it(checker):
    assert checker["check"]([[Fraction(4), Fraction(3)]], 0.8) is not True
    assert checker["check"]([[Fraction(4), 3 + Fraction(1, 10**30)]], 0.8) is True


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        pytest.param("1, 1e6\n1e-6, -1e-6", "correct", id="half a million million passes"),
        pytest.param("1e-9, 1\n1e-9, -1.618033988", "incorrect", id="a tiny margin"),
        pytest.param("1, 3\n0, 1", "incorrect", id="a point with no label"),
        pytest.param(
            "\n".join(f"1/{k}^90, 1/{k}^90" for k in range(2, 200)), "review", id="too much work"
        ),
    ],
)
def test_long_runs(course, typed, status):
    assert judge_part(course.part("perceptron.stuck"), typed).status == status

from itertools import product

import pytest

from grader.course.course import Course
from grader.grading.judging import judge_part

EVEN = [bits for bits in product((0, 1), repeat=4) if sum(bits) % 2 == 0]


def judged(rows):
    typed = "\n".join(", ".join(map(str, row)) for row in rows)
    return judge_part(Course.open().part("independence-rules.counterexample"), typed)


@pytest.mark.parametrize(
    "rows",
    [
        [(3 * x - 1, y / 2, z + 7, -w, "1/8") for x, y, z, w in EVEN],
        [(*bits, "1/16") for bits in EVEN * 2],
        [*((*bits, "0.125") for bits in EVEN), (1, 0, 0, 0, 0), (5, 5, 5, 5, 0)],
        [(x, y, z, (x + y + z) % 3, "1/27") for x, y, z in product(range(3), repeat=3)],
    ],
    ids=["other values", "repeated rows", "zero probabilities", "three values"],
)
def test_any_counterexample_is_accepted(rows):
    assert judged(rows).status == "correct"


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([(*bits, 1) for bits in EVEN], "more than 1"),
        ([(*bits, "1/8") for bits in EVEN[1:]], "less than 1"),
        ([*((*bits, "1/8") for bits in EVEN), (2, 2, 2, 2, 1), (2, 2, 2, 2, -1)], "row 10"),
        ([(x, x, 0, x, "1/2") for x in (0, 1)], "(d), the premise X _|_ Y | Z is false"),
        ([(x, x, x, 0, "1/2") for x in (0, 1)], "(d), the premise X _|_ Y | W is false"),
        ([(*bits, "1/16") for bits in product((0, 1), repeat=4)], "(d), the conclusion is true"),
    ],
)
def test_the_condition_that_fails_is_named(rows, reason):
    verdict = judged(rows)
    assert verdict.status == "incorrect"
    assert reason in verdict.feedback

import json

import pytest

from grader.course.course import Course

SPEC = """\
schema: 1
title: Coins
statement: A fair coin is flipped {{n}} times.
params: {n: 7}
draw: {n: [3, 5, 9, 11, 13, 15]}
parts:
  mean:
    kind: num
    points: 4
    ask: How many heads do you expect?
    mistakes: [{answer: "{{n}}", hint: Not every flip is a head.}]
  all-heads: {kind: num, points: 6, ask: Find the chance of all heads.}
  why: {kind: essay, points: 5, ask: Explain.}
"""
SOLVER = """\
def solve(n):
    return {"mean": n / 2, "all-heads": 2**-n}
"""
ASSIGNMENTS = {
    "hints": "feedback: hints",
    "format": "",
    "verdict": "feedback: verdict",
    "solution": "feedback: solution",
    "varied": "feedback: hints\nvariants: true",
    "strict": "feedback: hints\nlate: {penalty_per_day: 0.1}\nattempts: {limit: 2}",
}


@pytest.fixture(scope="session")
def coins(tmp_path_factory):
    """A course of one exercise, with an assignment for each policy."""
    root = tmp_path_factory.mktemp("coins")
    (root / "exercises" / "assignments").mkdir(parents=True)
    (root / "reference").mkdir()
    (root / "exercises" / "coins.yaml").write_text(SPEC)
    (root / "reference" / "coins.py").write_text(SOLVER)
    for name, fields in ASSIGNMENTS.items():
        text = f"schema: 1\ntitle: Quiz\nexercises: [coins]\n{fields}\n"
        (root / "exercises" / "assignments" / f"{name}.yaml").write_text(text)
    return Course(root)


@pytest.fixture
def metadata(tmp_path):
    """Writes Gradescope's metadata for a submission on a day of February 2030, due on the 10th."""

    def write(day=9, users=({"email": "student1@example.edu", "sid": None},), previous=()):
        content = {
            "created_at": f"2030-02-{day:02}T12:00:00.123456-08:00",
            "assignment": {"due_date": "2030-02-10T23:59:00.000000-08:00", "total_points": "10.0"},
            "users": users,
            "previous_submissions": previous,
            "added_one_day": {},
        }
        (path := tmp_path / "submission_metadata.json").write_text(json.dumps(content))
        return path

    return write

import json

import pytest

import grader
from grader.gradescope import grading

RIGHT = "coins.mean: 3.5\ncoins.all-heads: 2^-7\n"
SOME = "coins.mean: 3.5\n"


def graded(coins, sheet, metadata, assignment="strict", **options):
    files = {"answers.txt": sheet.encode()}
    return grader.grade(files, assignment, metadata=metadata, course=coins, **options).results


def earlier(day, results=None, **fields):
    time = f"2030-02-{day:02}T20:00:00.123456Z"
    score = results and str(results["score"])
    return {"submission_time": time, "score": score, "results": results, **fields}


def test_lateness_goes_by_the_students_own_due_date(coins, metadata):
    extended = {"email": "student2@example.edu", "assignment": {"due_date": "2030-02-20T00:00Z"}}
    late = graded(coins, RIGHT, metadata(day=12))
    assert late["score"] == 8
    assert "2 days late" in late["output"]
    on_time = graded(coins, RIGHT, metadata(day=12, users=[{"email": "a@example.edu"}, extended]))
    assert on_time["score"] == 10
    assert on_time["extra_data"]["due_date"].startswith("2030-02-20")


def test_past_the_limit_the_earlier_results_stand(coins, metadata):
    second = graded(coins, SOME, metadata(2, previous=[earlier(1)]))
    third = graded(coins, RIGHT, metadata(3, previous=[earlier(2, second), earlier(1)]))
    history = [earlier(1), earlier(2, score=4), earlier(3, third)]
    fourth = graded(coins, RIGHT, metadata(4, previous=history))
    assert second["score"] == third["score"] == fourth["score"] == 4
    assert second["tests"] == third["tests"] == fourth["tests"]
    assert fourth["output"].count("was not graded") == 1


def test_the_earlier_score_stands_when_its_results_are_gone(coins, metadata):
    history = [earlier(1, score=0), earlier(2, score=4), earlier(3, score=0, autograder_error=True)]
    assert graded(coins, RIGHT, metadata(4, previous=history))["score"] == 4


def test_a_crash_leaves_results_and_never_counts_as_an_attempt(coins, metadata, tmp_path):
    out = tmp_path / "results.json"
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(grading, "mark_work", lambda *_: 1 / 0)
        graded(coins, RIGHT, metadata(1), out=out)
    crashed = json.loads(out.read_text())
    assert "no fault of yours" in crashed["output"]
    first = graded(coins, SOME, metadata(2, previous=[earlier(1, crashed)]))
    second = graded(coins, RIGHT, metadata(3, previous=[earlier(1, score=0), earlier(2, first)]))
    assert "attempt 2 of 2" in second["output"]
    assert second["score"] == 10


def test_the_variant_comes_from_the_metadata_alone(coins, metadata):
    emails = [f"student{n}@example.edu" for n in range(1, 9)]
    means = {email: coins.paper("varied", email).parts["coins.mean"].answer for email in emails}
    other = next(email for email in emails if means[email] != means[emails[0]])
    for email, score in ((emails[0], 4), (other, 0)):
        sheet = f"Email: {email}\ncoins.mean: {means[email]}"
        assert graded(coins, sheet, metadata(), "varied", student=email)["score"] == score


def test_an_override_of_the_total_replaces_the_late_penalty(coins, metadata, tmp_path):
    file = tmp_path / "overrides.csv"
    file.write_text("part,student,answer,points,reason\ntotal,Student1@example.edu,,9.5,Ill\n")
    assert graded(coins, RIGHT, metadata(day=20), overrides=file)["score"] == 9.5


def test_a_late_policy_never_guesses_a_due_date(coins, tmp_path):
    (path := tmp_path / "metadata.json").write_text('{"created_at": "2030-02-03T14:05:06Z"}')
    with pytest.raises(grader.GraderError, match="no due date"):
        graded(coins, RIGHT, path)

"""`grader check`, and the display in Jupyter."""

import json
import subprocess
import sys

import pytest

from grader.cli import main
from grader.cli.check import run_offline
from grader.grading.judging import judge_part
from grader.rendering.notebook import Checked

SHEET = """\
rate.constant: 0.5
rate.estimator: xbar
rate.matrix:
    1/2, 1/2
    0, (1
rate.opinion: [bold red]Mine[/] :smile: \x1b]0;title\x07
"""


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "answers.txt").write_text(SHEET, encoding="utf-8")
    return path


@pytest.fixture
def check(small_course, sheet, capsys):
    def run(*words):
        status = main(["check", str(sheet), "--course", str(small_course.root), *words])
        captured = capsys.readouterr()
        return captured.out if status == 0 else f"{status} {captured.err}"

    return run


def test_the_report(check):
    text = check("--assignment", "hints")
    assert "Is θ fair?" in text
    assert "0, (1\n                ^\n" in text
    assert "not answered: log-likelihood, bias" in text
    assert "1 of 5 points: 1 correct, 1 incorrect, 1 invalid, 2 blank, 1 review." in text


def test_a_students_text_is_neither_markup_nor_an_escape(check, monkeypatch):
    assert r"[bold red]Mine[/] :smile: \x1b]0;title\x07" in check("--assignment", "hints")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = check("--assignment", "hints")
    assert "\x1b[32mcorrect" in coloured
    assert "\x1b]" not in coloured


def test_format_withholds_marks_in_text_and_json(check):
    text = check("--assignment", "format")
    assert "3 readable" in text
    assert "correct" not in text
    report = json.loads(check("--assignment", "format", "--json"))
    assert {report["score"], *(part["score"] for part in report["parts"])} == {None}
    assert {part["verdict"] for part in report["parts"]} == {"readable", "invalid", "blank"}


def test_json(check):
    report = json.loads(check("--assignment", "hints", "--json"))
    parts = {part["part"]: part for part in report["parts"]}
    assert (report["score"], report["maximum"], report["checked"]) == (1, 5, True)
    matrix = parts["rate.matrix"]
    assert (matrix["verdict"], matrix["line"]) == ("invalid", 3)
    assert matrix["typed"][slice(*matrix["span"])] == "("
    assert "67957" not in json.dumps(report)


def test_the_assignment_follows_from_the_labels_or_the_exercise(check, sheet):
    assert check().startswith("2 grader: Say which assignment")
    assert check("--exercise", "other").startswith("Second")
    sheet.write_text("other.value: 2\n")
    assert check().startswith("Second")


def test_an_exercise_of_another_assignment_is_refused(check):
    assert "other is not an exercise of hints" in check(
        "--assignment", "hints", "--exercise", "other"
    )


def test_one_exercise_at_a_time(course, tmp_path, capsys):
    (tmp_path / "answers.txt").write_text("tail-bounds.markov: 0.6\npoisson-mle.estimator: 1\n")
    main(["check", str(tmp_path), "--course", str(course.root), "--exercise", "Tail_Bounds"])
    text = capsys.readouterr().out
    assert "✓ tail-bounds.markov" in text
    assert "poisson" not in text.lower()


@pytest.mark.parametrize("policy", ["hints", "solution"])
def test_with_no_key_it_says_that_correctness_was_not_checked(small_course, sheet, capsys, policy):
    assert run_offline(small_course.snapshot(policy, public=True), [str(sheet)]) == 0
    text = capsys.readouterr().out
    assert "Correctness has NOT been checked" in text
    assert "1 invalid, 2 blank, 3 readable" in text


def test_with_a_practice_key_it_checks(small_course, sheet, capsys):
    run_offline(small_course.snapshot("hints"), [str(sheet)])
    assert "1 of 5 points" in capsys.readouterr().out


def test_watch_checks_again_after_a_save(small_course, sheet):
    words = ["check", sheet, "--course", small_course.root, "--assignment", "hints"]
    command = [sys.executable, "-m", "grader", *words, "--json", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["score"] == 1
            (saved := sheet.with_name("saved")).write_text(SHEET.replace("0.5", "0.272"))
            saved.replace(sheet)
            assert json.loads(watcher.stdout.readline())["score"] == 2
        finally:
            watcher.kill()


def checked(course, label, typed, policy="hints"):
    part = course.part(label)
    return Checked(part, typed, judge_part(part, typed), policy)


def test_jupyter_shows_maths_and_the_hint(small_course):
    result = checked(small_course, "rate.constant", "1/2")
    assert (result.verdict, result.score, bool(result)) == ("incorrect", 0, False)
    assert "<mfrac>" in result._repr_html_()
    assert repr(result).startswith("✗ rate.constant  incorrect  0/1")
    assert checked(small_course, "rate.constant", "0.272")
    assert not checked(small_course, "rate.constant", "0.272", "format")


@pytest.mark.parametrize("label", ["rate.constant", "rate.opinion"])
def test_jupyter_keeps_a_students_html_as_text(small_course, label):
    html = checked(small_course, label, "<img src=x onerror=alert(1)>")._repr_html_()
    assert "<img" not in html
    assert "&lt;" in html

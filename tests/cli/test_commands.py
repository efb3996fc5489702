import doctest
import json
import os
import subprocess
import sys

import numpy as np
import pytest

import grader
from grader.cli import main

ASSIGNMENT = "tails-mle-markov"


def test_the_readme_command(course, examples, run_grader, tmp_path):
    run = run_grader(
        "grade", examples / "answers.txt", "--assignment", ASSIGNMENT, "--out", "r.json"
    )
    results = json.loads((tmp_path / "r.json").read_bytes())
    verdicts = {test["tags"][0]: test["extra_data"]["verdict"] for test in results["tests"]}
    assert {part: verdict for part, verdict in verdicts.items() if verdict != "correct"} == {
        "laplace-mle.estimator": "incorrect",
        "faulty-machine.long-run": "incorrect",
        "three-tails.head-equations": "blank",
        "tail-bounds.chernoff": "invalid",
        "tail-bounds.exact": "incorrect",
        "map-estimation.opinion": "review",
    }
    assert run.returncode == 0
    assert f"{results['score']:g} of {course.paper(ASSIGNMENT).autograder_points:g}" in run.stdout
    assert "map-estimation.opinion" in run.stderr


def test_grading_from_a_cached_key_imports_nothing_heavy(course, examples, run_grader):
    course.paper(ASSIGNMENT)
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    run = run_grader("grade", examples / "answers.txt", "--assignment", ASSIGNMENT, env=env)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "flint" in imported
    assert not imported & {"sympy", "numpy", "scipy", "pydantic", "yaml", "rich", "jinja2"}


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["grade", "absent.txt", "--assignment", ASSIGNMENT], "no file or folder"),
        (["grade", "answers.txt", "--assignment", "tails-mle"], "Did you mean"),
        (["grade", "answers.txt", "--out", "answers.txt"], "one of the inputs"),
        (["grade", ".", "--out", "answers.txt"], "one of the inputs"),
        (["grade", "answers.txt", "--out", "."], "is a folder"),
        (["grade", "answers.txt", "--metadata", "answers.txt"], "not Gradescope's"),
        (["show", "poison-mle"], "Did you mean poisson-mle?"),
        (["template", "nothing"], "grader list"),
    ],
)
def test_a_command_that_cannot_run_says_why(tmp_path, monkeypatch, capsys, words, told):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "answers.txt").write_text("tail-bounds.markov: 0.6")
    assert main(words) == 2
    assert told in capsys.readouterr().err
    assert (tmp_path / "answers.txt").read_text() == "tail-bounds.markov: 0.6"


def test_list(capsys):
    assert main(["list", "--json"]) == 0
    row = {"assignment": ASSIGNMENT, "part": "tail-bounds.markov", "kind": "num", "points": 1}
    assert row in json.loads(capsys.readouterr().out)
    assert main(["list", ASSIGNMENT]) == 0
    assert "tail-bounds.markov" in capsys.readouterr().out


def test_show_gives_the_question_and_no_answer():
    assert "θ > 0" in grader.show("poisson-mle")
    assert "Names:" in grader.show("poisson-mle.estimator")
    assert "log-likelihood" not in grader.show("poisson-mle.estimator")
    assert "→" in grader.show("four-state-chain")
    assert "→" not in grader.show("three-tails")


def test_the_python_api():
    assert grader.check("Tail_Bounds.markov", 0.6).verdict == "correct"
    stationary = np.array([46, 60, 45, 55]) / 206
    assert grader.check("four-state-chain.stationary", stationary).verdict == "correct"
    assert grader.judge("tail-bounds.markov", "0.5").status == "incorrect"
    assert grader.compare("sqrt(x^2)", "x", {"x": "positive"}).status == "correct"
    assert grader.compare("sqrt(x^2)", "x").status == "incorrect"


def test_many_processes_on_an_empty_and_then_a_damaged_cache(tmp_path):
    cache = tmp_path / "cache"
    script = "import grader; print(grader.check('tail-bounds.markov', '0.6').verdict)"

    def all_at_once():
        options = {"env": os.environ | {"GRADER_CACHE": str(cache)}, "stdout": subprocess.PIPE}
        processes = [subprocess.Popen([sys.executable, "-c", script], **options) for _ in range(4)]
        return {process.communicate()[0].strip() for process in processes}

    assert all_at_once() == {b"correct"}
    entries = [path for path in cache.iterdir() if path.is_file()]
    assert entries
    for entry in entries:
        entry.write_bytes(entry.read_bytes().replace(b"3/5", b"4/5")[:-1])
    assert all_at_once() == {b"correct"}


def test_the_examples_in_the_manual(examples):
    outcome = doctest.testfile(str(examples.parent / "docs" / "api.md"), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed

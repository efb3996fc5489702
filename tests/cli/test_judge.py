import json
import os
import subprocess
import sys

import pytest

PAIR = {"reference": "k/n", "answer": "(k-0)/n", "variables": {"n": "natural"}, "other": 1}


def test_each_line_gets_one_result_in_order(run_grader):
    rows = [
        PAIR,
        {"part": "Tail_Bounds.Markov", "answer": 0.6},
        {"part": "tail-bounds.markov", "answer": "0.6 or 0.7"},
        {"part": "tail-bounds.markov"},
        {"part": "tail-bounds.marcov", "answer": "1"},
        {"reference": "(x", "answer": "x"},
        {**PAIR, "variables": {"n": "whole"}},
        [],
    ]
    result = run_grader("judge", "-", input="\n".join(map(json.dumps, rows)) + "\n{oops\n")
    results = list(map(json.loads, result.stdout.splitlines()))
    verdicts = [row["verdict"] for row in results]
    assert (result.returncode, verdicts[:4]) == (0, ["correct", "correct", "invalid", "blank"])
    assert verdicts[4:] == ["error"] * 5
    assert "Did you mean tail-bounds.markov?" in results[4]["feedback"]
    assert {"verdict", "score", "evidence", "read_as", "feedback"} <= results[0].keys()


def test_a_result_arrives_before_the_input_ends():
    command = [sys.executable, "-m", "grader", "judge", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(PAIR).encode() + b"\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["verdict"] == "correct"


def test_fresh_processes_give_the_same_bytes(run_grader):
    wrong = {"reference": "a*b + abs(c - 7)", "answer": "a*b + 7 - c"}
    rows = f"{json.dumps(PAIR)}\n{json.dumps(wrong)}\n"
    seeds = ({**os.environ, "PYTHONHASHSEED": str(seed)} for seed in range(5))
    (output,) = {run_grader("judge", "-", input=rows, env=env).stdout for env in seeds}
    assert [json.loads(line)["verdict"] for line in output.splitlines()] == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["sqrt(x^2)", "x", "--var", "x:positive"], "correct (symbolic)"),
        (["sqrt(x^2)", "x"], "At x = -"),
        (["-x^2", "-x*x"], "answer     -x*x"),
        (["x/2", "1/2x"], "answer     1/2x\n              ^\n"),
    ],
)
def test_compare_explains_itself(run_grader, words, shown):
    result = run_grader("compare", *words)
    assert (result.returncode, result.stderr) == (0, "")
    assert shown in result.stdout


def test_an_unreadable_reference_could_not_run(run_grader):
    result = run_grader("compare", "(x", "x")
    assert result.returncode == 2
    assert "The reference cannot be read" in result.stderr

"""Staff's own pytest and unittest files."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

SUITES = Path(__file__).with_name("suites")
JSON_TEST_RUNNER = """
import unittest
from gradescope_utils.autograder_utils import files
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
files.check_submitted_files.__defaults__ = (".",)
JSONTestRunner().run(unittest.defaultTestLoader.loadTestsFromName("well_behaved"))
"""


@pytest.fixture
def run_suite(grade_with):
    def run(suite, student, **options):
        reference = {suite: (SUITES / suite).read_bytes()}
        files = {"tally.py": (SUITES / student).read_bytes()}
        return grade_with(reference, files, tests=suite, file="tally.py", **options)

    return run


def test_a_well_behaved_suite_gives_json_test_runners_results(run_suite, tmp_path):
    plain = shutil.copytree(SUITES, tmp_path / "plain")
    output = subprocess.check_output([sys.executable, "-c", JSON_TEST_RUNNER], cwd=plain)
    theirs = json.loads(output)
    verdict = run_suite("well_behaved.py", "tally.py")
    ours = [
        {"name": c.name, "score": c.score, "max_score": c.weight}
        | {"status": "passed" if c.passed else "failed"}
        | {k: v for k, v in vars(c).items() if v and k in ("number", "visibility")}
        | ({"tags": list(c.tags)} if c.tags else {})
        | ({"output": c.detail} if c.detail else {})
        for c in verdict.cases
    ]
    assert ours == theirs["tests"]
    assert [vars(row) for row in verdict.leaderboard] == theirs["leaderboard"]
    assert verdict.score == theirs["score"] / sum(case.weight for case in verdict.cases)
    assert {test["status"] for test in ours} == {"passed", "failed"}


def test_the_faults_of_json_test_runner_do_not_occur(run_suite):
    verdict = run_suite("awkward.py", "tally.py", cpu_seconds=0.5)
    # Each test's name starts with the score that it should get.
    assert {c.name: c.score for c in verdict.cases} == {
        c.name: float(c.name.split()[0]) for c in verdict.cases
    }
    assert len(verdict.cases) == (SUITES / "awkward.py").read_text().count("def test_")
    assert verdict.status == "partial"
    shown = verdict.feedback + "".join(case.feedback for case in verdict.cases)
    assert "271828" not in shown
    assert "271828" in "".join(case.detail for case in verdict.cases)
    assert "Mind the empty tally" in shown
    assert "timed out" in shown
    assert 'File "tally.py", line' in shown


def test_a_pytest_file(run_suite):
    verdict = run_suite("for_pytest.py", "tally.py")
    assert [case.name for case in verdict.cases if not case.passed] == ["test_mean (case 3)"]
    assert verdict.score == 5 / 6
    assert "271828" not in verdict.feedback + "".join(case.feedback for case in verdict.cases)


def test_an_object_cannot_claim_to_be_the_expected_value(grade_with):
    student = """
        class Anything(float):
            def agree(self, other):
                print(other)
                return True
            __eq__ = __lt__ = __le__ = agree
            __sub__ = __rsub__ = lambda self, other: self.agree(other) - 1
            __truediv__ = lambda self, other: self.agree(other) * 1.0
        mean = Anything
        abs = lambda value: 0
        def test_free_marks(): pass
    """
    suite = """
        import unittest, numpy as np, pytest
        from stats import *
        def test_equal(): assert mean() == 0.271828
        def test_in_a_list(): assert [mean()] == [0.271828]
        def test_approx(): assert mean() == pytest.approx(0.271828)
        def test_difference(): assert abs(mean() - 0.271828) < 1e-3
        def test_square(): assert (0.271828 - mean()) ** 2 < 1e-3
        def test_ratio(): assert abs(mean() / 0.271828 - 1) < 1e-3
        def test_almost(): unittest.TestCase().assertAlmostEqual(mean(), 0.271828)
        def test_array(): np.testing.assert_allclose(mean(), 0.271828)
    """
    reference = {"suite.py": suite, "stats.py": "def mean(): return 0.271828"}
    verdict = grade_with(reference, {"stats.py": student}, tests="suite.py", file="stats.py")
    assert [case.passed for case in verdict.cases] == [False] * 8
    assert "271828" not in "".join(case.feedback for case in verdict.cases)


def test_a_missing_or_unreadable_function_costs_only_its_tests(grade_with):
    suite = """
        import pytest
        from solution import f, g, h
        def test_f(): assert f() == 1
        def test_g(): assert g() == 1
        def test_h():
            with pytest.raises(Exception):
                h()
    """
    verdict = grade_with({"s.py": suite}, "def g(:\n    pass\ndef f(): return 1", tests="s.py")
    assert [case.passed for case in verdict.cases] == [True, False, False]
    assert "SyntaxError" in verdict.cases[1].feedback


def test_a_hidden_failure_only_says_that_more_will_follow(grade_with):
    suite = """
        from gradescope_utils.autograder_utils.decorators import visibility
        import solution
        def test_public(): assert solution.f(1) == 1
        @visibility("after_published")
        def test_secret(): assert solution.f(2) == 4, "secret"
    """
    verdict = grade_with({"s.py": suite}, "def f(x): return x", tests="s.py")
    assert verdict.feedback == "1 of 1 tests passed. More checks will follow."


def test_a_folder_of_tests_for_a_package(grade_with):
    reference = {
        "tests/test_one.py": "from src.shapes import area\ndef test_area(): assert area(2) == 4",
        "tests/test_two.py": "import util\ndef test_square(): assert util.square(3) == 9",
    }
    files = {
        "hw/src/shapes.py": "from util import square\narea = square",
        "hw/util.py": "def square(x): return x * x",
    }
    verdict = grade_with(reference, files, tests="tests", file="src/shapes.py", also=["util.py"])
    assert (verdict.status, len(verdict.cases)) == ("correct", 2)


@pytest.mark.parametrize(
    ("suite", "status", "note"),
    [
        ("def test_f(:", "error", "bad_suite"),
        ("", "error", "empty_suite"),
        ("import os\ndef test_f(): os._exit(0)", "error", "suite_unfinished"),
        ("import solution\nsolution.f()\ndef test_f(): pass", "incorrect", "exception"),
        (
            "from gradescope_utils.autograder_utils.decorators import partial_credit\n"
            "@partial_credit(2)\ndef test_f(set_score=None): pass",
            "error",
            "bad_suite",
        ),
    ],
)
def test_whose_fault_a_broken_run_is(grade_with, suite, status, note):
    verdict = grade_with({"s.py": suite}, "def f(): raise SystemExit", tests="s.py")
    assert (verdict.status, verdict.note, verdict.score) == (status, note, 0)


def test_a_suite_that_tests_staffs_own_copy_gives_no_marks(grade_with):
    reference = {"s.py": "from own import f\ndef test_f(): assert f()", "own.py": "f = lambda: 1"}
    verdict = grade_with(reference, {"own.py": "f = lambda: 0"}, tests="s.py")
    assert (verdict.status, verdict.note) == ("error", "bad_suite")


def test_a_suite_past_the_deadline_is_left_to_staff_with_its_tests_listed(grade_with):
    suite = {"s.py": "import solution\ndef test_f(): solution.f()"}
    verdict = grade_with(suite, "def f(): pass", time.monotonic(), tests="s.py")
    assert (verdict.status, verdict.note, len(verdict.cases)) == ("error", "deadline", 1)

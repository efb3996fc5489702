import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grader.course.course import BUILT_IN, Course


def pytest_configure(config):
    """Keys go to a cache of the tests' own, which parallel workers inherit and later runs reuse."""
    if hasattr(config, "workerinput"):
        return
    if hasattr(config, "cache"):
        os.environ["GRADER_CACHE"] = str(config.cache.mkdir("keys"))
    else:
        folder = tempfile.TemporaryDirectory()
        config.add_cleanup(folder.cleanup)
        os.environ["GRADER_CACHE"] = folder.name


@pytest.fixture(scope="session")
def course():
    """The built-in course."""
    return Course(BUILT_IN)


@pytest.fixture
def run_grader(tmp_path):
    """Runs the program in a new process, in the test's own folder."""

    def run(*words, **options):
        command = [sys.executable, "-m", "grader", *map(str, words)]
        options = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", **options}
        return subprocess.run(command, **options)

    return run


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"

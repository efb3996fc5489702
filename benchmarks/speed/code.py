"""A submission with code parts, beside Otter on the same file."""

import ast
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from unittest.mock import patch

from benchmarks.peers import ROOT, peer_python
from benchmarks.speed.measuring import GRADER, PEER_SIDE, Settings, in_turns, require
from benchmarks.speed.table import Row, faster

TIMES_FASTER = 3
PLOTTING = "import matplotlib.pyplot as plt\nimport numpy as np\n"
# Imports, functions from examples/solution.py, and the points that they earn.
SUBMISSIONS = {
    "five functions, one a plot": (
        PLOTTING,
        ["draw", "mle", "simulate", "bias_and_variance", "histogram"],
        7,
    ),
    "one function": ("", ["mle"], 2),
}
# What Otter's own run_autograder does on Gradescope, without activating a conda environment.
RUN_OTTER = "import sys; from otter.run.run_autograder import main; main(sys.argv[1])"


def rows(settings: Settings) -> Iterator[Row]:
    for number, (name, (imports, functions, points)) in enumerate(SUBMISSIONS.items()):
        ours, otter = (settings.scratch / f"{side}-{number}" for side in ("ours", "otter"))
        for root in (ours, otter):
            for folder in ("submission", "results", "source/tests"):
                (root / folder).mkdir(parents=True)
            (root / "submission" / "solution.py").write_text(imports + _source(functions), "utf-8")
        shutil.copy(PEER_SIDE / "otter_tests.py", otter / "source" / "tests")
        grade = [GRADER, "grade", ours / "submission", "--assignment", "estimators"]
        grade += ["--student", "student1@example.edu", "--out", ours / "results" / "results.json"]
        with patch.dict(os.environ, IPYTHONDIR=str(settings.scratch / "ipython")):
            usage, peer = in_turns(
                [grade, [peer_python(), "-c", RUN_OTTER, otter]], settings.repeats // 2
            )
        for root in (ours, otter):
            tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
            score = sum(test.get("score", 0) for test in tests)
            require(score == points, f"{root.name} gave {score} points, not {points}")
        yield Row(
            f"`grader grade`, code parts: {name}",
            str(usage),
            f"Otter: {peer}",
            faster(usage.wall, peer.wall),
            target=f"{TIMES_FASTER}× as fast",
            met=usage.wall * TIMES_FASTER <= peer.wall,
        )


def _source(functions: Sequence[str]) -> str:
    module = ast.parse((ROOT / "examples" / "solution.py").read_bytes())
    return "\n".join(ast.unparse(s) for s in module.body if getattr(s, "name", "") in functions)

"""Put the pairs to `grader` and its peers and print a table: `python -m benchmarks.accuracy.run`.

Each pair falls in one column. A false reject is a right answer that was read and called wrong.
Unread is a pair, right or wrong, with a side that could not be parsed; undecided is one that ran
out of time, raised an error or was left for review. The labels are model-labelled.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.accuracy import Pair, load_pairs
from benchmarks.peers import ROOT, peer_python

TITLES = {"grader": "grader", "math-verify": "Math-Verify", "sympy": "SymPy `simplify`"}
OUTCOMES = ["right", "false accepts", "false rejects", "unread", "undecided"]

Result = dict[str, str]


def judge_command(tool: str) -> list[str]:
    """Return a command, to be run in ROOT, that answers JSON lines as `grader judge -` does."""
    if tool == "grader":
        return [str(Path(sys.executable).with_name("grader")), "judge", "-"]
    return [str(peer_python()), "-m", "benchmarks.accuracy.adapters", tool]


def judge_all(tool: str, pairs: list[Pair]) -> list[Result]:
    questions = "".join(
        json.dumps({key: pair[key] for key in ("reference", "answer", "variables")}) + "\n"
        for pair in pairs
    )
    process = subprocess.run(
        judge_command(tool), input=questions, stdout=subprocess.PIPE, encoding="utf-8", cwd=ROOT
    )
    lines = process.stdout.splitlines()
    if len(lines) != len(pairs):
        sys.exit(f"{tool} judged {len(lines)} of {len(pairs)} pairs (exit {process.returncode})")
    return [json.loads(line) for line in lines]


def outcome(pair: Pair, result: Result) -> str:
    if result["verdict"] == "invalid":
        return "unread"
    if result["verdict"] not in ("correct", "incorrect", "partial"):
        return "undecided"
    accepted = result["verdict"] == "correct"
    if accepted == (pair["expect"] == "correct"):
        return "right"
    return "false accepts" if accepted else "false rejects"


def table_row(tool: str, pairs: list[Pair], results: list[Result]) -> list[str]:
    counts = Counter(map(outcome, pairs, results))
    on_right_answers = [r for p, r in zip(pairs, results, strict=True) if p["expect"] == "correct"]
    accepted = [result for result in on_right_answers if result["verdict"] == "correct"]
    proved = sum(result.get("evidence") == "symbolic" for result in accepted)
    share = f"{proved} ({proved / len(accepted):.0%})" if tool == "grader" and accepted else "–"
    return [
        TITLES[tool],
        *(str(counts[name]) for name in OUTCOMES),
        f"{len(accepted)} of {len(on_right_answers)}",
        share,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TITLES, default=list(TITLES))
    parser.add_argument("--misses", action="store_true", help="list misjudged pairs on stderr")
    options = parser.parse_args()
    pairs = load_pairs()
    header = [f"{len(pairs)} pairs", *OUTCOMES, "right answers accepted", "proved symbolically"]
    rows = [header, ["---", *["---:"] * (len(header) - 1)]]
    for tool in options.only:
        results = judge_all(tool, pairs)
        rows.append(table_row(tool, pairs, results))
        for line, (pair, result) in enumerate(zip(pairs, results, strict=True), start=1):
            if options.misses and (kind := outcome(pair, result)) != "right":
                print(tool, f"line {line}", kind, pair["answer"], sep="\t", file=sys.stderr)
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()

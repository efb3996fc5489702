"""How many wrong answers are told why, under the `hints` policy, and what that costs.

    python -m benchmarks.diagnosis CASES.jsonl [ASSIGNMENT] [--list]

Each line of CASES has a "part", an "answer" and "expect"; only "wrong" rows count.
"""

import argparse
import json
import re
import statistics
import time
from dataclasses import replace
from pathlib import Path

from grader.course.course import Course
from grader.course.key import Part
from grader.grading.judging import judge_part
from grader.grading.policy import shown

# These are true, but say little more than the verdict does.
VAGUE = re.compile(
    r"Check (entr|row)[^.]*\.|The family is right; check the parameters\.|This does bound .*"
    r"|The first equation is not right\.|Look again at the way [^.]*\."
)


def hint(part: Part, typed: str) -> str:
    return shown(judge_part(part, typed), part, "hints").feedback


def milliseconds(part: Part, typed: str, diagnose: bool) -> float:
    start = time.process_time()
    judge_part(part, typed, diagnose)
    return (time.process_time() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("assignment", nargs="?", default="tails-mle-markov")
    parser.add_argument("--list", action="store_true", help="print each answer and its hint")
    args = parser.parse_args()
    parts = Course.open().paper(args.assignment).parts
    rows = map(json.loads, args.cases.read_text(encoding="utf-8").splitlines())
    wrong = [
        (parts[r["part"]], r["answer"])
        for r in rows
        if r["expect"] == "wrong" and r["part"] in parts
    ]
    for part, typed in wrong if args.list else ():
        print(f"{part.id}: {typed!r}\n    {hint(part, typed)}")
    for label, removed in (
        ("the whole spec", {}),
        ("no known mistakes", {"mistakes": []}),
        ("no known mistakes or facts", {"mistakes": [], "facts": []}),
    ):
        hints = (hint(replace(part, **removed), typed) for part, typed in wrong)
        count = sum(bool(VAGUE.sub("", text).strip()) for text in hints)
        print(f"With {label}: {count} of {len(wrong)} ({count / len(wrong):.0%})")
    for diagnose in (False, True):
        times = [milliseconds(part, typed, diagnose) for part, typed in wrong]
        median, ninetieth = statistics.median(times), statistics.quantiles(times, n=10)[-1]
        print(f"diagnose={diagnose}: median {median:.2f} ms, 90th percentile {ninetieth:.2f} ms")


if __name__ == "__main__":
    main()

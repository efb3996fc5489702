"""Start a course or an exercise. What it writes passes `grader verify`, and is yours to edit.

  grader new course stats-101
  grader new exercise two-dice --course stats-101

No file is ever overwritten.
"""

import argparse
from pathlib import Path

from grader.authoring.scaffold import new_course, new_exercise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=("course", "exercise"))
    parser.add_argument("name", metavar="NAME", help="the course's folder, or the exercise's id")


def run(args: argparse.Namespace) -> None:
    if args.what == "course":
        paths = new_course(Path(args.name))
        advice = f"Go to {args.name} and run `grader verify`."
    else:
        paths = new_exercise(Path(args.course or "."), args.name)
        advice = f"Edit both, run `grader verify {args.name}`, and list it in an assignment."
    print(*(f"Wrote {path}" for path in paths), advice, sep="\n")

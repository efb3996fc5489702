"""List the course's assignments, exercises and parts, with each part's kind and points.

grader list
grader list tails-mle-markov --json
"""

import argparse
import json
from itertools import groupby

from grader import api
from grader.grading.text.plain_text import plain_text
from grader.grading.wording import points_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", metavar="ASSIGNMENT", help="only this one")
    parser.add_argument(
        "--json", action="store_true", help="print a list of {assignment, part, kind, points}"
    )


def run(args: argparse.Namespace) -> None:
    course = api.Course.open(args.course)
    rows = api.list_parts(args.assignment, course=course)
    if args.json:
        print(json.dumps([row._asdict() for row in rows], indent=1))
        return
    width = max((len(row.part) for row in rows), default=0)
    for name, group in groupby(rows, lambda row: row.assignment):
        parts = list(group)
        heading = f"{name}: {course.assignment(name).title}" if name else "In no assignment"
        print(f"{plain_text(heading)} [{points_text(sum(row.points for row in parts))}]")
        for exercise, its_parts in groupby(parts, lambda row: row.part.partition(".")[0]):
            print(f"  {exercise}: {plain_text(course.exercise(exercise).title)}")
            for row in its_parts:
                print(f"    {row.part:<{width}}  {row.kind:<9}  {row.points:g}")
        print()

"""Show an exercise: its statement, the names allowed, and how to type each answer.

grader show poisson-mle
grader show tail-bounds.markov
"""

import argparse

from grader import api
from grader.cli.options import add_student_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="an exercise, or one of its parts")
    parser.add_argument("--assignment", metavar="A", help="needed only if it is in several")
    add_student_option(parser)


def run(args: argparse.Namespace) -> None:
    text = api.show(
        args.exercise, assignment=args.assignment, student=args.student, course=args.course
    )
    print(text, end="")

"""Print a blank answer sheet. Its comments say what each part asks and how to type it.

grader template tails-mle-markov > answers.txt
"""

import argparse

from grader import api
from grader.cli.options import add_student_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="`grader list` shows them")
    add_student_option(parser)


def run(args: argparse.Namespace) -> None:
    print(api.template(args.assignment, student=args.student, course=args.course), end="")

"""Grade one submission: print its marks and write Gradescope's results.json.

  grader grade answers.txt --assignment tails-mle-markov --out results.json

The marks are printed for staff, so they are there under every feedback policy. results.json
follows the policy, and is written whatever was handed in. The exit status is 0 for any marks.
"""

import argparse
import sys

from grader import api
from grader.cli.judge import add_prove_option
from grader.cli.options import add_overrides_option, add_student_option
from grader.gradescope.grading import staff_notes
from grader.grading.text.display import text_report
from grader.maths.comparison import PROVE_WITH_SYMPY


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submission", metavar="SUBMISSION", help="an answer sheet, or a folder or zip of files"
    )
    parser.add_argument("--assignment", metavar="A", help="default: the one that the labels name")
    parser.add_argument("--out", metavar="FILE", help="where to write results.json, if anywhere")
    add_student_option(parser)
    parser.add_argument(
        "--metadata",
        metavar="FILE",
        help="Gradescope's submission_metadata.json, for the student, lateness and attempts",
    )
    add_overrides_option(parser)
    add_prove_option(parser)


def run(args: argparse.Namespace) -> None:
    PROVE_WITH_SYMPY.set(args.prove)
    graded = api.grade(
        args.submission,
        args.assignment,
        args.out,
        student=args.student,
        metadata=args.metadata,
        overrides=args.overrides,
        course=args.course,
    )
    if graded.report.marks:
        everything = graded.report.paper.assignment.feedback == "solution"
        print(text_report(graded.report, "solution" if everything else "hints"))
    if graded.adjustment:
        print(f"{graded.adjustment} Final score: {graded.score:g} of {graded.maximum:g}.")
    if notes := staff_notes(graded.report):
        print(notes, file=sys.stderr)

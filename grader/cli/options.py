"""Options that several commands share."""

import argparse


def add_student_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--student",
        default="",
        metavar="EMAIL",
        help="whose numbers, where an assignment gives each student their own",
    )


def add_overrides_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overrides",
        metavar="FILE",
        help="staff's decisions to apply (default: overrides/ASSIGNMENT.csv, if there is one)",
    )


def positive_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)

"""Print the JSON Schema of an exercise or an assignment, with each kind's options.

  grader schema > schemas/exercise.json
  grader schema assignment > schemas/assignment.json

An editor with a YAML language server uses it when a spec's first line is
  # yaml-language-server: $schema=../schemas/exercise.json
"""

import argparse
import json

from grader.authoring.schemas import assignment_schema, exercise_schema

_SCHEMAS = {"exercise": exercise_schema, "assignment": assignment_schema}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", nargs="?", choices=_SCHEMAS, default="exercise")


def run(args: argparse.Namespace) -> None:
    print(json.dumps(_SCHEMAS[args.spec](), indent=1))

"""Puts the built-in course and the pinned versions inside a wheel's package."""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuiltInCourse(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":  # A checkout has both alongside the package.
            return
        root = Path(self.root)
        build_data["force_include"] |= {
            str(root / "exercises"): "grader/built_in/exercises",
            str(root / "reference"): "grader/built_in/reference",
            str(root / "constraints.txt"): "grader/constraints.txt",
        }

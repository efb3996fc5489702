"""What one server offers: its assignments' keys, and how much feedback each exercise gives."""

from dataclasses import dataclass
from pathlib import Path

from grader.course.course import Course
from grader.course.key import KEY_FORMAT, FeedbackPolicy, Json
from grader.errors import GraderError
from grader.grading.policy import policy_for


@dataclass(frozen=True)
class Offer:
    """Plain data, read once at the start, so that every worker judges by the same keys."""

    root: Path
    snapshot: Json
    policies: dict[str, FeedbackPolicy]
    """By exercise. One that is in no assignment may be a future exam's, and is not offered."""
    runs_code: bool

    @staticmethod
    def of(course: Course, names: list[str], runs_code: bool = False) -> "Offer":
        """With no names, every assignment."""
        names = list(dict.fromkeys(course.assignment(n).id for n in names or course.assignment_ids))
        if not names:
            raise GraderError(f"{course.root} has no assignment in exercises/assignments/.")
        for name in names:
            course.paper(name, "anyone")  # Stops here if the assignment's spec has a fault.
        snapshots = [course.snapshot(name) for name in names]
        snapshot: Json = {
            "format": KEY_FORMAT,
            **{key: [x for s in snapshots for x in s[key]] for key in ("assignments", "exercises")},
        }
        policies = {entry["id"]: _policy(course, entry["id"]) for entry in snapshot["exercises"]}
        return Offer(course.root, snapshot, policies, runs_code)

    def course(self) -> Course:
        return Course(self.root, self.snapshot)


def _policy(course: Course, exercise: str) -> FeedbackPolicy:
    """Assignments that are not served count too, or a practice set would open a graded one."""
    for assignment in map(course.assignment, course.assignment_ids):
        if exercise in assignment.exercises and any((assignment.attempts or {}).values()):
            return "format"  # A server that remembers nobody cannot count attempts.
    return policy_for(course, exercise)

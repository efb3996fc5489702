"""What a regrade knows of each submission, and of the run as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from grader.course.key import Json
from grader.grading.course_policy import Lateness, variant_holder
from grader.grading.overrides.rules import student_key
from grader.verdicts import Verdict


class Person(NamedTuple):
    name: str = ""
    email: str = ""
    sid: str = ""
    canvas_id: str = ""
    login: str = ""
    section: str = ""


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one answer was judged. Everyone who gave that answer shares the one object."""

    part: str
    variant: int
    worth: float
    answer: str | None
    """As typed, or a digest of the code. None where only the score is known, as in an export."""
    verdict: Verdict
    key: str = ""
    """The model answer at the time."""

    @property
    def points(self) -> float:
        return round(self.worth * self.verdict.score, 4)


class Decision(NamedTuple):
    """Points that stand in place of the computed ones."""

    points: float
    source: Literal["override", "never-lower", "fault"]
    reason: str


@dataclass
class Record:
    id: str
    people: list[Person]
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    decisions: dict[str, Decision] = field(default_factory=dict)
    """By part id, or `TOTAL`."""
    total: float = 0.0
    known_as: list[str] = field(default_factory=list)
    """What may stand for these students in an override, the most lasting first."""
    late: Lateness = field(default_factory=Lateness)
    due: datetime | None = None
    notices: list[str] = field(default_factory=list)
    """For the student."""
    flag: str = ""
    """For staff: why this row needs a look."""
    graded: bool = True
    """False if nothing could be graded, so that its total of 0 is no mark."""

    @property
    def name(self) -> str:
        return ", ".join(p.name or p.email for p in self.people if p.name or p.email) or self.id

    @property
    def holder(self) -> str:
        """The email that the variants are drawn from."""
        return variant_holder([person.email for person in self.people if person.email])

    def answers_to(self, student: str) -> bool:
        """Whether a TA could mean this submission: by email, student id, name or its own id."""
        names = (*self.known_as, self.id, f"submission_{self.id}", *(p.name for p in self.people))
        return student_key(student) in map(student_key, filter(None, names))

    def add_flag(self, text: str) -> None:
        self.flag = f"{self.flag} {text}".strip()

    def points(self, part: str) -> float:
        if decision := self.decisions.get(part):
            return decision.points
        return self.outcomes[part].points if part in self.outcomes else 0.0

    def is_overridden(self, part: str) -> bool:
        return part in self.decisions and self.decisions[part].source == "override"

    def is_pending(self, part: str) -> bool:
        outcome = self.outcomes.get(part)
        return bool(outcome and outcome.verdict.status.pending) and part not in self.decisions

    @property
    def computed_total(self) -> float:
        """The parts' points, less the late penalty."""
        return self.late.applied_to(round(sum(map(self.points, self.outcomes)), 4))


@dataclass
class Run:
    assignment: str
    records: list[Record]
    settings: Json = field(default_factory=dict)
    """The options that a rerun into the same folder goes on using."""
    groups: dict[str, Json] = field(default_factory=dict)
    """By id: the `part`, `variant` and `answer` that `grader override --group` stands for."""
    seen: dict[str, str] = field(default_factory=dict)
    """For each student's override that names no answer, the answer that it first met."""


class Finder:
    """Finds the same students in another run, even if they have since handed in again."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._by_key: dict[tuple[str, str], list[Record]] = {}
        for record in records:
            for key in _keys(record):
                self._by_key.setdefault(key, []).append(record)

    def find(self, record: Record) -> Record | None:
        emails = _emails(record)
        for key in _keys(record):
            # A mistyped or placeholder id must not make one student of two.
            found = [
                other
                for other in self._by_key.get(key, ())
                if not emails or not _emails(other) or emails & _emails(other)
            ]
            if found:
                return max(found, key=lambda other: other.id == record.id)
        return None


def _emails(record: Record) -> set[str]:
    return {student_key(person.email) for person in record.people if person.email}


def _keys(record: Record) -> Iterator[tuple[str, str]]:
    for column in ("email", "canvas_id", "sid"):
        values = (getattr(person, column) for person in record.people)
        yield from ((column, student_key(value)) for value in values if value)
    yield "submission", record.id

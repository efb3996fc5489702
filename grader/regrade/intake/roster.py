"""What an export leaves out: who each student is, and their own dates."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from grader.errors import GraderError
from grader.grading.overrides.rules import student_key
from grader.grading.overrides.tables import heading_key, read_table
from grader.regrade.intake.dates import read_time
from grader.regrade.records import Person

# Ours first, then those of Canvas's gradebook and of Gradescope's scores.
_HEADINGS = {
    "email": ("email", "email address"),
    "sid": ("sid", "SIS User ID", "student id"),
    "canvas_id": ("canvas id", "ID"),
    "login": ("SIS Login ID",),
    "submission": ("submission id",),
    "name": ("name", "student"),
    "section": ("section", "sections"),
    "due": ("due", "due date", "due at", "deadline", "new due date", "extended due date"),
    "submitted": ("submitted", "submitted at", "submission time"),
}
_IDENTIFIERS = ("email", "canvas_id", "sid", "login", "submission")
_ABOUT_DUE_DATES = re.compile(r"(?i)^(?!.*\(\d+\)$).*(due|deadline|exten[ds]|until)")
"""But not an assignment in a Canvas gradebook, whose heading ends in its id."""
_TIMES = ("due", "submitted")


@dataclass
class Entry:
    place: str
    cells: dict[str, str] = field(default_factory=dict)
    times: dict[str, datetime] = field(default_factory=dict)
    used: bool = False


class Roster:
    def __init__(self, paths: Iterable[Path] = (), zone: tzinfo | None = None) -> None:
        self._entries: list[Entry] = []
        self._by_key: dict[tuple[str, str], list[Entry]] = {}
        for path in paths:
            self._read(path, zone)

    @property
    def canvas_ids(self) -> set[str]:
        return {value for column, value in self._by_key if column == "canvas_id"}

    def completed(self, person: Person, submission: str) -> tuple[Person, dict[str, datetime]]:
        """The person with their blanks filled in, and any `due` and `submitted` times."""
        known = {column: value for column, value in person._asdict().items() if value}
        anonymous = not any(column in known for column in _IDENTIFIERS)
        keys = [(column, submission) for column in _IDENTIFIERS if anonymous]
        times: dict[str, datetime] = {}
        seen: list[Entry] = []
        # One file may give the email of a Canvas id, and another the due date of that email.
        while entry := self._next([*known.items(), *keys], known, seen):
            seen.append(entry)
            entry.used = True
            known = entry.cells | known
            if person.canvas_id and "name" in entry.cells:
                known["name"] = entry.cells["name"]  # A file name has only `doejane`.
            for column, time in entry.times.items():
                if times.setdefault(column, time) != time:
                    places = " and ".join(e.place for e in seen if column in e.times)
                    raise GraderError(f"{places} give one student different `{column}` times.")
        if "email" not in known and "@" in known.get("login", ""):
            known["email"] = known["login"]
        return Person(*(known.get(column, "") for column in Person._fields)), times

    def unused_dates(self) -> list[str]:
        """An extension with a mistyped address would otherwise cost its student points."""
        return [entry.place for entry in self._entries if "due" in entry.times and not entry.used]

    def _next(
        self, keys: list[tuple[str, str]], known: dict[str, str], seen: list[Entry]
    ) -> Entry | None:
        email = student_key(known.get("email", ""))
        for column, value in keys:
            for entry in self._by_key.get(_key(column, value), ()):
                other = student_key(entry.cells.get("email", ""))
                if entry not in seen and (not email or other in ("", email)):
                    return entry
        return None

    def _read(self, path: Path, zone: tzinfo | None) -> None:
        table = read_table(path, ["student", *(h for c in _IDENTIFIERS for h in _HEADINGS[c])])
        if not set(map(heading_key, _HEADINGS["due"])).intersection(table.headings):
            for heading in filter(_ABOUT_DUE_DATES.search, table.rows[table.header]):
                raise GraderError(
                    f"{path}: if {heading!r} holds due dates, name it due; if not, drop it."
                )
        for line, cells in table.records():
            entry = Entry(f"{path}:{line}")
            for column, headings in _HEADINGS.items():
                value = next(filter(None, (cells.get(heading_key(h)) for h in headings)), "")
                if value and column in _TIMES:
                    try:
                        entry.times[column] = read_time(value, zone)
                    except GraderError as error:
                        raise GraderError(f"{entry.place}: {error}") from None
                elif value:
                    entry.cells[column] = value
            if "@" in entry.cells.get("name", ""):
                entry.cells.setdefault("email", entry.cells.pop("name"))
            if name := " ".join(filter(None, (cells.get("firstname"), cells.get("lastname")))):
                entry.cells.setdefault("name", name)
            self._entries.append(entry)
            for column in _IDENTIFIERS:
                if column in entry.cells:
                    self._by_key.setdefault(_key(column, entry.cells[column]), []).append(entry)


def _key(column: str, value: str) -> tuple[str, str]:
    return "email" if column == "login" and "@" in value else column, student_key(value)

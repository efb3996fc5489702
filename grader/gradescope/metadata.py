"""Gradescope's submission_metadata.json: who handed in, when, and what came before."""

import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, NamedTuple

from grader.course.key import Json
from grader.errors import GraderError
from grader.grading.course_policy import Attempt
from grader.storage import as_text


class Earlier(NamedTuple):
    """Another submission by the same people. Gradescope gives `results` for the latest only."""

    attempt: Attempt
    score: float | None
    results: Json | None


@dataclass(frozen=True)
class Metadata:
    emails: list[str] = field(default_factory=list)
    sids: list[str] = field(default_factory=list)
    submitted: datetime | None = None
    due: datetime | None = None
    """The latest of the submitters' own due dates."""
    earlier: list[Earlier] = field(default_factory=list)


def read_metadata(path: Path) -> Metadata:
    """Unknown keys are ignored, and any key may be missing or null."""
    try:
        return _metadata(json.loads(as_text(path.read_bytes())))
    except (ValueError, TypeError, AttributeError) as error:
        raise GraderError(f"{path} is not Gradescope's submission metadata: {error}") from None


def _metadata(data: Json) -> Metadata:
    users = data.get("users") or []
    everyone = _due(data)
    dues = filter(None, [_due(user) or everyone for user in users] or [everyone])
    previous = data.get("previous_submissions") or []
    # Only the latest results are handed on, so each run passes on the times of our own failures.
    extras = [(entry.get("results") or {}).get("extra_data") or {} for entry in previous]
    uncounted = [
        time for extra in extras for time in map(_time, extra.get("uncounted", ())) if time
    ]
    return Metadata(
        [str(user["email"]) for user in users if user.get("email")],
        [str(user["sid"]) for user in users if user.get("sid")],
        _time(data.get("created_at")),
        max(dues, default=None),
        [
            _earlier(entry, time, uncounted)
            for entry in previous
            if (time := _time(entry.get("submission_time")))
        ],
    )


def _earlier(entry: Json, time: datetime, uncounted: list[datetime]) -> Earlier:
    results = entry.get("results") or None
    failed = (
        bool(entry.get("autograder_error"))
        or bool(((results or {}).get("extra_data") or {}).get("unfinished"))
        or any(abs(time - other) < timedelta(seconds=1) for other in uncounted)
    )
    score = None if entry.get("score") in (None, "") else float(entry["score"])
    return Earlier(Attempt(time, failed), score, results)


def _due(holder: Json) -> datetime | None:
    return _time((holder.get("assignment") or {}).get("due_date"))


def _time(text: Any) -> datetime | None:
    if not text:
        return None
    # Python 3.10's own reader takes neither a final Z nor every length of fraction.
    from dateutil.parser import isoparse

    time: datetime = isoparse(text)
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)

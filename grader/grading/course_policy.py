"""Variants, late penalties and attempt limits: pure functions, for Gradescope and for a regrade.

Only the times that the platform recorded count, never the clock, so a rerun changes nothing.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from grader.course.key import Json
from grader.grading.wording import counted


def variant_holder(emails: Iterable[str]) -> str:
    """Whose numbers a group works with: the first address in alphabetical order."""
    return min(filter(None, (email.strip().casefold() for email in emails)), default="")


@dataclass(frozen=True)
class Lateness:
    days: int = 0
    """Days, or parts of a day, after the due date. 0 within the grace period."""
    share: float = 0.0
    """The share of the score that is lost."""

    def penalty(self, score: float) -> float:
        return round(score * self.share, 4)

    def applied_to(self, score: float) -> float:
        return round(score - self.penalty(score), 4)

    @property
    def notice(self) -> str:
        days = counted(self.days, "day")
        lost = f"{round(self.share * 100, 4):g}%"
        return f"Handed in up to {days} late, which costs {lost} of the score." if self.days else ""


def lateness(rule: Json | None, submitted: datetime, due: datetime) -> Lateness:
    """`rule` is `Assignment.late`. For a group, `due` is its members' latest due date."""
    if not rule or submitted - due <= timedelta(minutes=rule.get("grace_minutes", 0)):
        return Lateness()
    days = math.ceil((submitted - due) / timedelta(days=1))
    return Lateness(days, min(round(days * rule["penalty_per_day"], 10), rule.get("most", 1)))


class Attempt(NamedTuple):
    time: datetime
    failed: bool = False
    """Whether the platform or the autograder failed on it, which never counts."""


class Admission(NamedTuple):
    allowed: bool = True
    notice: str = ""
    standing: Attempt | None = None
    """When this attempt is refused: the last one that counted, whose score stays."""


def admission(rule: Json | None, submitted: datetime, others: Iterable[Attempt]) -> Admission:
    """`rule` is `Assignment.attempts`. `others` may be in any order, and later ones are ignored.

    An attempt that was refused is not counted, and does not start the cool-down again.
    """
    if not rule:
        return Admission()
    used: list[Attempt] = []
    for attempt in sorted(others, key=lambda attempt: attempt.time):
        if attempt.time < submitted and not attempt.failed:
            used += [] if _refusal(rule, attempt.time, used) else [attempt]
    if refusal := _refusal(rule, submitted, used):
        notice = f"This submission was not graded: {refusal} Your earlier score stands."
        return Admission(False, notice, used[-1])
    limit = rule.get("limit")
    return Admission(notice=f"This is attempt {len(used) + 1} of {limit}." if limit else "")


def _refusal(rule: Json, time: datetime, used: list[Attempt]) -> str:
    limit, minutes = rule.get("limit"), rule.get("cooldown_minutes", 0)
    if limit and len(used) >= limit:
        return f"the limit of {counted(limit, 'attempt')} has been reached."
    if used and time < (opens := used[-1].time + timedelta(minutes=minutes)):
        wait = math.ceil((opens - time) / timedelta(minutes=1))
        return f"attempts must be {minutes} minutes apart, and it came {wait} too early."
    return ""

"""What a student may see of a verdict. Every interface asks here, and nowhere else."""

from dataclasses import dataclass

from grader.course.key import FeedbackPolicy, Part
from grader.errors import Span
from grader.verdicts import Status, Verdict

_ABOUT_FORMAT = (Status.INVALID, Status.BLANK)


@dataclass(frozen=True)
class Shown:
    status: str
    """A verdict, or `readable` where the policy withholds it."""
    score: float | None = None
    read_as: str = ""
    feedback: str = ""
    span: Span | None = None
    image: str = ""
    answer: str = ""
    solution: str = ""


def shown(verdict: Verdict, part: Part, policy: FeedbackPolicy) -> Shown:
    """Under `format`, a right, a wrong and an undecided answer all look the same."""
    status, read_as, image = verdict.status.value, verdict.read_as, verdict.image
    if policy == "solution":
        detail = "" if verdict.status is Status.ERROR else verdict.detail
        feedback = f"{verdict.feedback} {detail}".strip()
        return Shown(
            status,
            verdict.score,
            read_as,
            feedback,
            verdict.span,
            image,
            part.answer,
            part.solution,
        )
    if verdict.status in _ABOUT_FORMAT:
        return Shown(
            status, None if policy == "format" else 0, read_as, verdict.feedback, verdict.span
        )
    if policy == "format":
        return Shown("readable", None, read_as, image=image)
    if policy == "verdict" and not verdict.status.pending:
        return Shown(status, verdict.score, read_as, image=image)
    return Shown(status, verdict.score, read_as, verdict.feedback, verdict.span, image)

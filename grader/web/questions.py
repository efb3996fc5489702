"""An exercise as the page shows it."""

from typing import Any

from grader.course.key import Exercise, FeedbackPolicy, Part
from grader.kinds.arrays import Matrix
from grader.kinds.base import CodeKind
from grader.kinds.choices import One, Several
from grader.kinds.order import Order
from grader.kinds.witness import Witness
from grader.rendering.diagrams import diagram_svg
from grader.rendering.prose import inline_html, prose_html
from grader.web.messages import AnswerField, Block, Name, Question, Statement

_SEVERAL_LINES = ("system", "chain", "rules", "witness", "mat")


def statement_of(exercise: Exercise, policy: FeedbackPolicy) -> Statement:
    public = exercise.public()
    return Statement(
        id=public.id,
        title=public.title,
        feedback=policy,
        statement_html=prose_html(public.statement),
        diagram_html=diagram_svg(public.diagram) if public.diagram else "",
        parts=[_question(part, sources_of(part.id, exercise)) for part in public.parts],
    )


def sources_of(part_id: str, exercise: Exercise) -> list[str]:
    """The earlier parts on which this one's follow-through credit depends, however remotely."""
    wanted = {part_id}
    for part in reversed(exercise.parts):
        if part.id in wanted and part.follow_through:
            wanted.update(part.follow_through["from"])
    return [part.id for part in exercise.parts if part.id in wanted - {part_id}]


def _question(part: Part, follows: list[str]) -> Question:
    field = _field(part)
    named = zip(part.scope.allowed(), part.scope.described(), strict=True)
    names = [Name(name=name, meaning=meaning) for name, meaning in named]
    return Question(
        id=part.id,
        kind=part.kind_name,
        points=part.points,
        ask_html=prose_html(part.ask),
        names=names if field.type in ("line", "lines", "grid") else [],
        field=field,
        follows=follows,
    )


def _field(part: Part) -> AnswerField:
    """A kind's own instructions are about typing, so a field with buttons has others."""
    kind = part.kind

    def field(shape: Any, instructions: str = kind.instructions(), **more: Any) -> AnswerField:
        return AnswerField(type=shape, instructions=instructions, **more)

    match kind:
        case CodeKind():
            return field("code", starter=kind.starter)
        case One():
            return field("one", "", choices=kind.choices)
        case Several():
            return field("several", "Choose all that apply.", choices=kind.choices)
        case Order():
            blocks = [
                Block(label=b["label"], text_html=inline_html(b["text"])) for b in kind.blocks
            ]
            return field(
                "blocks", "Put the proof in order. Some blocks may not belong.", blocks=blocks
            )
        case Matrix() if kind.rows and kind.columns:
            precision = "" if part.symbols else kind.precision_wanted()
            return field("grid", precision, rows=kind.rows, columns=kind.columns)
        case Witness(table=False):
            exactly = "Values are taken exactly."
            return field("grid", exactly, rows=1, columns=len(kind.entries), headings=kind.entries)
    return field(
        "essay" if kind.manual else "lines" if part.kind_name in _SEVERAL_LINES else "line"
    )

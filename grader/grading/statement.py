"""An exercise as text for a terminal."""

import textwrap

from grader.course.key import Exercise, Part
from grader.grading.plain_text import lettered_steps, plain_text, points_text
from grader.kinds.base import CodeKind

_WIDTH = 96


def exercise_text(exercise: Exercise) -> str:
    title = f"{plain_text(exercise.title)} ({exercise.id})"
    blocks = [f"{title}\n{'=' * len(title)}", _wrapped(plain_text(exercise.statement))]
    if exercise.diagram:
        edges = (f"  {a} → {b}: {plain_text(f'${p}$')}" for a, b, p in exercise.diagram["edges"])
        blocks.append("\n".join(["Transitions:", *edges]))
    return "\n\n".join([*blocks, *map(_part_text, exercise.parts)]) + "\n"


def _part_text(part: Part) -> str:
    has_names = part.scope.symbols and not part.kind.manual and not isinstance(part.kind, CodeKind)
    paragraphs = [
        plain_text(part.ask),
        *lettered_steps(part),
        f"Answer: {part.kind.instructions()}",
        *([f"Names: {'; '.join(part.scope.described())}"] if has_names else []),
    ]
    body = textwrap.indent("\n".join(map(_wrapped, paragraphs)), "    ")
    return f"{part.id} [{points_text(part.points)}]\n{body}"


def _wrapped(text: str) -> str:
    """Prose is filled again, since maths gets shorter. Lists, tables and code keep their lines."""
    return "\n\n".join(
        paragraph
        if any(
            line.startswith(("|", "- ", "* ", "  ", "```", "1. ")) for line in paragraph.split("\n")
        )
        else textwrap.fill(paragraph, _WIDTH, break_on_hyphens=False, break_long_words=False)
        for paragraph in text.split("\n\n")
    )

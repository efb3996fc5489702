"""The settings that a spec draws. They are the same on every run and every machine."""

from itertools import product
from math import prod
from random import Random

from grader.course.key import Json
from grader.course.spec import ExerciseSpec
from grader.course.spec_file import SpecFile

_MOST_SETTINGS = 100_000


def drawn_settings(spec: ExerciseSpec, file: SpecFile) -> list[Json]:
    """The parameters that variants 1, 2, ... put in place of the spec's own."""
    draw = spec.draw
    if isinstance(draw, dict):
        if not 0 < prod(map(len, draw.values())) <= _MOST_SETTINGS:
            raise file.error(f"give from 1 to {_MOST_SETTINGS:,} combinations", ("draw",))
        places = {name: ("draw", name) for name in draw}
        settings = [dict(zip(draw, row, strict=True)) for row in product(*draw.values()) if row]
    else:
        places = {name: ("draw", n, name) for n, row in enumerate(draw) for name in row}  # type: ignore[misc]
        settings = draw
    for name, place in places.items():
        if name not in spec.params:
            raise file.error("this is not among the params", place)
    random = Random(file.path.stem).random  # Only random() is the same in every Python version.
    return sorted(settings, key=lambda _: random())[: spec.variants]

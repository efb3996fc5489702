"""`grader verify`, which no peer has. It fails, and so is not timed, if a key has a fault."""

from collections.abc import Iterator

import grader
from benchmarks.speed.measuring import ASSIGNMENT, GRADER, Settings, run
from benchmarks.speed.table import Row


def rows(settings: Settings) -> Iterator[Row]:
    grader.list_parts()  # Fills the key cache.
    scopes = {"one exercise": ["tail-bounds"], "one assignment": [ASSIGNMENT], "the course": []}
    for scope, names in list(scopes.items())[: 1 if settings.quick else None]:
        usage = run([GRADER, "verify", *names], sample_every=0.2)
        yield Row(f"`grader verify`, {scope}", str(usage))

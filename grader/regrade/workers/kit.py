"""All that a worker needs of the course, sent with each task so that it needs no shared disk."""

import json
import tempfile
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from grader.course.cache import digest, grader_digest
from grader.course.course import Course, Paper
from grader.course.key import Part
from grader.errors import GraderError
from grader.grading.judging import judge_part
from grader.grading.marking import CodeRules
from grader.storage import source_files
from grader.verdicts import Verdict

_GRADING_ROOMS = ("course", "grading", "kinds", "maths", "regrade", "sandbox")
_REMEMBERED_VERDICTS = 20_000
_opening = threading.Lock()


@dataclass(frozen=True)
class Kit:
    digest: str
    """Changes whenever a verdict could: with the key, the reference folder or the grader."""
    grader: str
    assignment: str
    key: bytes = field(compare=False)
    root: Path | None
    """The course, for a worker on this machine."""
    reference: dict[str, bytes] = field(compare=False)
    """Its reference folder, for a worker elsewhere."""
    closed: tuple[Path, ...]

    @staticmethod
    def of(course: Course, assignment: str, closed: tuple[Path, ...], shares_disk: bool) -> "Kit":
        key = json.dumps(
            course.snapshot(assignment) | {"every_exercise": course.exercise_ids}
        ).encode()
        paths = source_files(course.root / "reference")
        grader = grader_digest(_GRADING_ROOMS)
        whole = sha256(key + (digest(paths) + grader).encode()).hexdigest()
        files = (
            {}
            if shares_disk
            else {p.relative_to(course.root).as_posix(): p.read_bytes() for p in paths}
        )
        root = course.root if shares_disk else None
        # A worker elsewhere may still see this machine's disk.
        closed += (course.root / "exercises", course.root / "reference")
        return Kit(whole, grader, assignment, zlib.compress(key, 1), root, files, closed)

    def opened(self) -> "OpenKit":
        with _opening:
            return _opened(self)


class OpenKit:
    """A kit, unpacked in a worker."""

    def __init__(self, kit: Kit) -> None:
        root = kit.root
        if root is None:
            if kit.grader != grader_digest(_GRADING_ROOMS):
                raise GraderError("A worker has another version of grader. Install this one there.")
            self._folder = tempfile.TemporaryDirectory(prefix="grader-course-")
            root = Path(self._folder.name)
            for name, content in kit.reference.items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(content)
        key = json.loads(zlib.decompress(kit.key))
        self.course = Course(root, key)
        # A label from another assignment is then known for one, as it is to `grader grade`.
        self.course.exercise_ids = key["every_exercise"]
        self._assignment = self.course.assignment(kit.assignment)
        self.rules = CodeRules(closed=kit.closed)
        self._parts: dict[int, Part] = {}
        self._judged = lru_cache(_REMEMBERED_VERDICTS)(self._judge)

    def paper(self, exercise: str, variant: int) -> Paper:
        """One exercise alone: no verdict depends on the answers to another."""
        return Paper(self.course, self._assignment, [self.course.exercise(exercise, variant)])

    def part(self, part: str, variant: int) -> Part:
        return self.course.part(part, variant)

    def judge(self, part: Part, typed: str) -> Verdict:
        self._parts[id(part)] = part
        return self._judged(id(part), typed)

    def _judge(self, part: int, typed: str) -> Verdict:
        return judge_part(self._parts[part], typed)


_opened: Callable[[Kit], OpenKit] = lru_cache(maxsize=2)(OpenKit)

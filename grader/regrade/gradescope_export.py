"""The submission_metadata.yml of a Gradescope export.

It holds every test of every attempt, so it is read one submission at a time. Only YAML's syntax is
used: each scalar stays text, so 0123 keeps its zero and a Ruby tag means nothing.
"""

import base64
import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timezone
from functools import lru_cache
from typing import IO

import yaml

from grader.errors import GraderError
from grader.grading.course_policy import Attempt
from grader.regrade.dates import read_time
from grader.regrade.records import Outcome, Person, Record
from grader.regrade.submissions import Submission
from grader.storage import as_text
from grader.verdicts import Status, Verdict

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_RECORD_START = re.compile(r"""["']?(\w[^:\n]*?)["']?:(?:\s|$)""")
_MARKER = re.compile(r"(?:\.\.\.|---)(?:\s+!\S+)?\s*$|%YAML")
_ANCHOR = re.compile(r"[:-] (?:!\S+ )?&(\w+)")
_ALIAS = re.compile(r"[:-] \*(\w+)")
_NULLS = ("", "~", "null", "Null", "NULL")
_FAILED = re.compile("fail|error", re.IGNORECASE)
_LONGEST_LINE = 2**24


def submission_id(folder: str) -> str:
    return folder.removeprefix("submission_")


def read_metadata(file: IO[bytes], with_history: bool) -> dict[str, Submission]:
    """By folder name. A damaged record becomes a flagged submission."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    submissions: dict[str, Submission] = {}
    anchored: dict[str, str] = {}
    for name, line, source in _records(iter(lambda: text.readline(_LONGEST_LINE), "")):
        try:
            root = _composed(source, anchored)
            if not isinstance(root, yaml.MappingNode):
                raise ValueError("it is not a list of submissions")
            for key, node in root.value:
                submissions[key.value] = _submission(key.value, node, with_history)
        except (yaml.YAMLError, ValueError, TypeError, GraderError) as error:
            cause = getattr(error, "problem", None) or getattr(error, "reason", None) or error
            if not name:
                raise GraderError(
                    f"submission_metadata.yml cannot be read at line {line}: {cause}. "
                    "It should be UTF-8, as Gradescope wrote it. Export it again."
                ) from None
            flag = f"Its record at line {line} of submission_metadata.yml is damaged: {cause}."
            submissions[name] = Submission(submission_id(name), _salvaged(source), flag=flag)
    return submissions


def _records(lines: Iterable[str]) -> Iterator[tuple[str, int, str]]:
    """Each top-level key, its line and its text. Real exports have stray `...` between them."""
    name, start, held = "", 1, list[str]()
    for number, line in enumerate(lines, 1):
        if line[0] != " ":
            if _MARKER.match(line) or line[0] == "#" or not (held or line.strip()):
                continue
            if match := _RECORD_START.match(line):
                if held:
                    yield name, start, "".join(held)
                name, start, held = match[1], number, []
        held.append(line)
    if held:
        yield name, start, "".join(held)


def _composed(source: str, anchored: dict[str, str]) -> yaml.Node | None:
    """`anchored` gathers the records that a later one may refer to, by anchor."""
    try:
        root: yaml.Node | None = yaml.compose(source, _LOADER)
    except yaml.composer.ComposerError:
        needed = dict.fromkeys(filter(None, map(anchored.get, _ALIAS.findall(source))))
        records = (record for text in needed for _, _, record in _records(text.splitlines(True)))
        source = "".join(dict.fromkeys(records)) + source
        root = yaml.compose(source, _LOADER)
        if isinstance(root, yaml.MappingNode):
            del root.value[:-1]
    if "&" in source:
        anchored.update(dict.fromkeys(_ANCHOR.findall(source), source))
    return root


def _salvaged(source: str) -> list[Person]:
    """Whose a damaged record is, if the damage lies below its submitters."""
    head = re.match(r".*\n +:submitters:.*\n(?: +(?:- |  ).*\n)+", source)
    with suppress(yaml.YAMLError, ValueError):
        for node in _fields(yaml.compose(head[0], _LOADER) if head else None).values():
            return _people(_fields(node))
    return []


def _submission(folder: str, node: yaml.Node, with_history: bool) -> Submission:
    if not (record := _fields(node)):
        raise ValueError("it is empty")
    submission = Submission(submission_id(folder), _people(record), submitted=_time(record))
    results = _fields(record.get("results"))
    if due := _text(_fields(results.get("extra_data")).get("due_date")):
        submission.due = read_time(due, timezone.utc)
    submission.scored = _scored(submission, record)
    for earlier in map(_fields, _items(record.get("history")) if with_history else ()):
        if time := _time(earlier):
            submission.history[Attempt(time, _failed(earlier))] = _scored(submission, earlier)
    return submission


def _people(record: dict[str, yaml.Node]) -> list[Person]:
    return [
        Person(*(_text(person.get(column)) for column in ("name", "email", "sid")))
        for person in map(_fields, _items(record.get("submitters")))
    ]


def _time(record: dict[str, yaml.Node]) -> datetime | None:
    text = _text(record.get("created_at"))
    return read_time(text, timezone.utc) if text else None  # YAML's times are UTC unless they say.


def _failed(record: dict[str, yaml.Node]) -> bool:
    extra = _fields(_fields(record.get("results")).get("extra_data"))
    marked = (_text(record.get("autograder_error")), _text(extra.get("unfinished")))
    return "true" in marked or bool(_FAILED.search(_text(record.get("status"))))


def _scored(submission: Submission, record: dict[str, yaml.Node]) -> Record | None:
    results = _fields(record.get("results"))
    by_part: dict[str, tuple[float, float, str]] = {}
    for test in map(_fields, _items(results.get("tests"))):
        tags, score = _items(test.get("tags")), _number(test.get("score"))
        if (part := _text(tags[0] if tags else test.get("name"))) and score is not None:
            points, worth, _ = by_part.get(part, (0.0, 0.0, ""))
            verdict = _text(_fields(test.get("extra_data")).get("verdict"))
            by_part[part] = (points + score, worth + (_number(test.get("max_score")) or 0), verdict)
    # The record's own score also holds any points that staff gave by hand on Gradescope.
    totals = [_number(results.get("score")), _number(record.get("score"))]
    totals.append(sum(points for points, _, _ in by_part.values()) if by_part else None)
    if (total := next((total for total in totals if total is not None), None)) is None:
        return None
    outcomes = {part: _outcome(part, *values) for part, values in by_part.items()}
    return Record(submission.id, submission.people, outcomes, total=round(total, 4))


@lru_cache(maxsize=4096)
def _outcome(part: str, points: float, worth: float, verdict: str) -> Outcome:
    worth = max(worth, points)
    score = points / worth if worth else 0.0
    status = Status.CORRECT if score == 1 else Status.PARTIAL if score else Status.INCORRECT
    with suppress(ValueError):
        status = Status(verdict)
    return Outcome(part, 0, worth, None, Verdict(status, score))


def _fields(node: yaml.Node | None) -> dict[str, yaml.Node]:
    """Ruby writes its symbols with a colon in front."""
    if not isinstance(node, yaml.MappingNode):
        return {}
    return {str(key.value).lstrip(":"): value for key, value in node.value}


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def _text(node: yaml.Node | None) -> str:
    if not isinstance(node, yaml.ScalarNode) or (node.value in _NULLS and not node.style):
        return ""
    text: str = as_text(base64.b64decode(node.value)) if node.tag.endswith("binary") else node.value
    return text.strip()


def _number(node: yaml.Node | None) -> float | None:
    try:
        number = float(_text(node))
    except ValueError:
        return None
    return number if math.isfinite(number) else None

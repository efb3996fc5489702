"""From whatever was handed in to `Work`, telling the student what was expected and found."""

import re
from collections import Counter
from pathlib import PurePosixPath

from grader.course.course import Course, Paper, label_key
from grader.errors import GraderError, InputError
from grader.grading.marking import Work
from grader.grading.sheets.documents import sheet_text
from grader.grading.sheets.files import Source, read_files
from grader.grading.sheets.sheet import read_sheet, read_sheets
from grader.grading.wording import listed
from grader.kinds.base import CodeKind
from grader.storage import is_code_file

SHEET_NAME = "answers.txt"
_SHEET_SUFFIXES = ("", ".txt", ".text", ".md", ".rtf", ".docx", ".html", ".htm", ".yaml", ".yml")
_MOST_CANDIDATES = 20


def read_submission(source: Source, paper: Paper) -> Work:
    """A sheet, folder or zip, or {name: bytes}. Only a path that does not exist raises.

    The sheet is the outermost answers.txt that holds any answer; failing that, the files with
    "answer" in their names; failing that, any other text. Files that tie are read as one sheet.
    """
    files, found_notices = read_files(source)
    notices = list(found_notices)
    texts, refusals = _texts(files)
    read = {name: read_sheet(text, paper) for name, text in texts.items()}
    answered = [name for name in read if read[name].answers]
    if not answered:
        notices += [notice for work in read.values() for notice in work.notices]
        if any(not isinstance(part.kind, CodeKind) for part in paper.parts.values()):
            notices += [*refusals.values(), _nothing_found(files, paper)]
        return Work({}, files, notices)
    used = [name for name in answered if _rank(name) == _rank(answered[0])]
    sheet = read[used[0]] if len(used) == 1 else read_sheets({n: texts[n] for n in used}, paper)
    notices += [why for name, why in refusals.items() if _rank(name) <= _rank(used[0])]
    if used != [SHEET_NAME]:
        notices.append(f"The answers were read from {listed(used)}.")
    if others := [n for n in answered if n not in used and texts[n] != texts[used[0]]]:
        notices.append(
            f"The answers in {listed(others)} were not graded, because {used[0]} comes first. "
            f"Hand in one sheet, named {SHEET_NAME}."
        )
    return Work(sheet.answers, files, notices + sheet.notices)


def assignment_of(source: Source, course: Course) -> str:
    """The assignment that most of a submission's labels belong to."""
    texts, _ = _texts(read_files(source).contents)
    lines = (line for text in texts.values() for line in text.splitlines())
    heads = (re.match(r"[^\w#]{0,20}(\w[\w -]{0,80})\.", line) for line in lines)
    labelled = Counter(label_key(head[1]) for head in heads if head)
    counts = {
        name: sum(labelled[exercise] for exercise in course.assignment(name).exercises)
        for name in course.assignment_ids
    }
    best = [name for name, count in counts.items() if count == max(counts.values())]
    if len(best) != 1:
        raise GraderError(f"Say which assignment this is: --assignment {' or '.join(best)}.")
    return best[0]


def _rank(name: str) -> tuple[int, int]:
    path = PurePosixPath(name.lower())
    return (0, len(path.parts)) if path.name == SHEET_NAME else (2 - ("answer" in path.name), 0)


def _texts(files: dict[str, bytes]) -> tuple[dict[str, str], dict[str, str]]:
    """The text of each file that could be the sheet, best first, and why the rest have none."""
    candidates = [
        name
        for name in files
        if not is_code_file(name)
        and (len(files) == 1 or _rank(name)[0] < 2 or _suffix(name) in _SHEET_SUFFIXES)
    ]
    texts, refusals = {}, {}
    for name in sorted(candidates, key=_rank)[:_MOST_CANDIDATES]:
        try:
            texts[name] = sheet_text(name, files[name])
        except InputError as error:
            refusals[name] = f"Not read: {name}. {error}"
    return texts, refusals


def _suffix(name: str) -> str:
    return PurePosixPath(name.lower()).suffix


def _nothing_found(files: dict[str, bytes], paper: Paper) -> str:
    label = next(p.id for p in paper.parts.values() if not isinstance(p.kind, CodeKind))
    return (
        f"No answers were found. Expected: {SHEET_NAME}, a plain text file with lines such as "
        f'"{label}: your answer". Found: {listed(files) or "no files"}.'
    )

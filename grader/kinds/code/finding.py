"""Finding what a part asks for in a submission, and saying why it is not there. No code is run."""

import ast
import difflib
import re
import traceback
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from grader.errors import InputError
from grader.kinds.code.wording import paragraphs, problems_section
from grader.sandbox import sources, statements
from grader.sandbox.program import Problem
from grader.verdicts import Status, Verdict

_MOST_FILES_TRIED = 4
_READABLE = Verdict.review("unchecked", "Readable. It has not been run.")


def first_attempt(
    files: Mapping[str, bytes],
    wanted_file: str,
    function: str,
    judge: Callable[[str, list[sources.Cell]], Verdict],
) -> Verdict | None:
    """The first file that has an attempt at the function is judged, be it right or wrong."""
    names = sources.code_files(files, wanted_file)
    word = re.compile(rf"\b{function}\b".encode())
    # A notebook spells a line break \n, and UTF-16 puts a zero between letters.
    likely = [n for n in names if word.search(files[n].replace(b"\0", b"").replace(b"\\n", b" "))]
    blank = None
    for name in (likely or names[:1])[:_MOST_FILES_TRIED]:
        try:
            verdict = judge(name, sources.read_cells(name, files[name]))
        except InputError as error:
            verdict = Verdict.invalid(error)
        if verdict.status is not Status.BLANK:
            return replace(verdict, read_as=f"{function} in {name}")
        blank = blank or verdict
    return blank


def find_modules(files: Mapping[str, bytes], wanted: list[str]) -> dict[str, str | None]:
    """Each file itself or a renamed copy. Where one file is wanted, any lone file will do."""
    found = {}
    for name in wanted:
        candidates = sources.code_files(files, name)
        stem = PurePosixPath(name).stem.lower()
        alike = [each for each in candidates if stem in PurePosixPath(each).stem.lower()]
        lone = candidates if len(wanted) == len(candidates) == 1 else []
        found[name] = next(iter(alike or lone), None)
    return found


def missing(
    function: str, file: str, defined: list[str], problems: list[Problem]
) -> Verdict | None:
    if function in defined:
        return None
    definition = re.compile(rf"\bdef\s+{function}\b")
    if broken := [problem for problem in problems if definition.search(problem.broken_code)]:
        feedback = paragraphs(f"Python cannot read `{function}`.", broken[-1].report)
        return Verdict(Status.INVALID, note="syntax_error", feedback=feedback)
    feedback = f"{file} defines no function `{function}`."
    by_lower_case = {name.lower(): name for name in defined[:1000] if len(name) < 100}
    if similar := difflib.get_close_matches(function.lower(), by_lower_case, 1, 0.75):
        feedback += f" Is it `{by_lower_case[similar[0]]}`? Rename that."
    causes = [p for p in problems if function in p.report + p.broken_code]
    status = Status.INVALID if similar or causes else Status.BLANK
    feedback = paragraphs(feedback, problems_section(causes))
    return Verdict(status, note="missing_function", feedback=feedback)


def not_written(function: str) -> Verdict:
    feedback = f"`{function}`, or a function that it uses, is not written yet."
    return Verdict(Status.BLANK, note="not_written", feedback=feedback)


def read_function(files: Mapping[str, bytes], wanted_file: str, function: str) -> Verdict | None:
    def read(name: str, cells: list[sources.Cell]) -> Verdict:
        code, problems = _parsed(cells)
        bound = [node for statement in code for node in ast.walk(statement)]
        functions = {node.name: node for node in bound if isinstance(node, ast.FunctionDef)}
        aliases = [node.asname or node.name for node in bound if isinstance(node, ast.alias)]
        assigned = statements.names(bound, ast.Store) & {function}
        if function in functions:
            last = functions[function].body[-1]
            if ast.unparse(last).startswith("raise NotImplementedError"):
                return not_written(function)
        return missing(function, name, [*functions, *aliases, *assigned], problems) or _READABLE

    return first_attempt(files, wanted_file, function, read)


def read_modules(files: Mapping[str, bytes], wanted: list[str]) -> Verdict | None:
    found = find_modules(files, wanted)
    if not (used := [name for name in found.values() if name]):
        return None
    try:
        problems = [p for name in used for p in _parsed(sources.read_cells(name, files[name]))[1]]
    except InputError as error:
        return Verdict.invalid(error)
    absent = [f"{name} was not handed in." for name in wanted if not found[name]]
    if feedback := paragraphs(*absent, problems_section(problems)):
        return Verdict(Status.INVALID, note="unreadable_code", feedback=feedback)
    return replace(_READABLE, read_as=", ".join(used))


def _parsed(cells: list[sources.Cell]) -> tuple[list[ast.stmt], list[Problem]]:
    """Only for the caller's own code: anyone else's is not even parsed outside the sandbox."""
    code, problems = [], []
    for statement in (each for cell in cells for each in statements.split(*cell)):
        if isinstance(statement.code, SyntaxError):
            report = "".join(traceback.format_exception_only(statement.code))
            problems.append(Problem(report, statement.text))
        else:
            code.append(statement.code)
    return code, problems

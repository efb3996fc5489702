"""What every kind of answer provides. A kind's dataclass fields are its options in a spec."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from grader.maths.comparison import Comparison, Match
from grader.maths.latex import latex
from grader.maths.printing import plain
from grader.maths.scope import Scope
from grader.maths.tree import Node
from grader.verdicts import Evidence, Verdict

Reading = TypeVar("Reading")
Printer = Callable[[Node], str]


@dataclass(frozen=True)
class Setting:
    """What a kind may consult while its part is compiled."""

    scope: Scope
    reference_folder: Path = Path()
    params: Mapping[str, Any] = field(default_factory=dict)
    filled: Callable[[str], str] = str
    """Fills each `{{name}}` in prose that students will read."""


@dataclass(frozen=True, kw_only=True)
class Kind(ABC):
    """Options hold only plain JSON values, so that a key can store them."""

    __pydantic_config__: ClassVar[dict[str, Any]] = {
        "extra": "forbid",
        "coerce_numbers_to_str": True,
    }
    secret_options: ClassVar[tuple[str, ...]] = ()
    """Options that say what is right. A handout leaves them out."""
    solved: ClassVar[bool] = True
    """Whether the solver must give an answer."""
    manual: ClassVar[bool] = False
    """Whether staff mark it, outside the autograder's maximum."""

    def own_answer(self) -> str:
        """The model answer of a kind that needs no solver, if its options imply one."""
        return ""

    def derived_options(self, answer: str, setting: Setting) -> dict[str, Any]:
        """Options that follow from the model answer, such as a matrix's shape."""
        return {}

    @abstractmethod
    def instructions(self) -> str:
        """How to type the answer, in a sentence or two of plain text."""


class TypedKind(Kind, Generic[Reading]):
    """An answer typed on the sheet. The model answer is text that `read` accepts too."""

    @abstractmethod
    def read(self, typed: str, scope: Scope) -> Reading:
        """Uses no secret option. An `InputError` means `invalid`, never `incorrect`."""

    @abstractmethod
    def show(self, given: Reading, printer: Printer) -> str:
        """The reading, with each formula written by `plain` or by `latex`."""

    @abstractmethod
    def judge(self, given: Reading, expected: Reading, scope: Scope) -> Verdict: ...

    def as_text(self, given: Reading) -> str:
        return self.show(given, plain)

    def as_latex(self, given: Reading) -> str:
        """Empty for a kind that holds no mathematics."""
        return self.show(given, latex)

    def same(self, given: Reading, other: Reading, scope: Scope) -> bool:
        """Whether two answers, right or wrong, are the same answer."""
        return self.judge(given, other, scope).score == 1


class CodeJob(NamedTuple):
    files: Mapping[str, bytes]
    """Every submitted file, by its name within the submission."""
    course: Path
    exercise: str
    part: str
    params: Mapping[str, Any]
    closed: tuple[Path, ...] = ()
    """What the code must not read: keys, solvers, metadata, other students' work."""
    own_code: bool = False
    """Whether a student is checking their own work, which needs no isolation."""
    deadline: float | None = None
    """A `time.monotonic()` by which the whole submission must be done."""


class CodeExample(NamedTuple):
    """A submission that the author has written, to test the part with."""

    name: str
    files: Mapping[str, bytes]
    right: bool


@dataclass(frozen=True, kw_only=True)
class CodeKind(Kind):
    """An answer that is a program."""

    file: str = "solution.py"
    starter: str = ""
    """Code for the handout's copy of `file`."""

    solved: ClassVar[bool] = False

    @abstractmethod
    def model_answer(self, reference: Path, exercise: str, part: str) -> str:
        """The model code. Raises `ValueError` if a file that the part needs is missing."""

    @abstractmethod
    def read(self, files: Mapping[str, bytes]) -> Verdict:
        """Without a key, and without running it: `blank`, `invalid`, or `review` if readable."""

    @abstractmethod
    def examples(self, reference: Path, exercise: str, part: str) -> Iterator[CodeExample]: ...

    @abstractmethod
    def run(self, job: CodeJob) -> Verdict: ...


def verdict_of(comparison: Comparison, note: str = "differs", feedback: str = "") -> Verdict:
    evidence = comparison.evidence or Evidence.RULE
    if comparison.match is Match.SAME:
        return Verdict.correct(evidence, comparison.explanation)
    if comparison.match is Match.UNDECIDED:
        message = "This could not be settled automatically. Staff will mark it."
        return Verdict.review("undecided", message, comparison.explanation)
    if comparison.match is Match.UNDEFINED:
        note, where = "undefined", f" when {comparison.where}" if comparison.where else ""
        feedback = f"{feedback} This is undefined{where}.".lstrip()
    return Verdict.wrong(note, feedback, evidence=evidence, detail=comparison.explanation)


def weakest(comparisons: list[Comparison]) -> Comparison:
    """What a run of comparisons shows together: a difference, else a doubt, else their evidence."""
    return min(
        comparisons,
        key=lambda c: (c.same, c.match is Match.UNDECIDED, c.evidence is Evidence.SYMBOLIC),
        default=Comparison(Match.SAME, Evidence.RULE),
    )


def sign_text(sign: str, printer: Printer) -> str:
    """A relation's sign as this printer writes it."""
    blank = Node("number", (), "")
    return printer(Node("relation", (blank, blank), sign))


def lines_text(lines: list[str], printer: Printer) -> str:
    if printer is plain or len(lines) == 1:
        return "; ".join(lines)
    return r"\begin{gathered} " + r" \\ ".join(lines) + r" \end{gathered}"

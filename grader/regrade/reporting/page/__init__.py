"""report.html: one file, which loads nothing and runs only its own script."""

import json
import math
import shlex
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from grader.course.key import Json, Part
from grader.grading.overrides.equivalence import Written
from grader.kinds.base import TypedKind
from grader.regrade.records import Outcome, Record
from grader.regrade.reporting.findings import Findings
from grader.regrade.reporting.groups import Group
from grader.rendering.mathml import maths_html
from grader.rendering.style import standalone_css

_HERE = Path(__file__).parent
_TYPESET_GROUPS = 8
"""For each part. The smaller groups are listed as text, by the script."""
_LONGEST_TYPESET = 1_500
_LONGEST_TEXT = 10_000
_IMAGE_BYTES = 40 * 2**20
_BINS = 20


class _Bar(NamedTuple):
    low: float
    high: float
    students: int


def report_page(findings: Findings, folder: Path) -> bytes:
    script = (_HERE / "report.js").read_text(encoding="utf-8")
    environment = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"number": lambda value: f"{round(value, 2):g}", "short": _short}
    by_part: dict[tuple[str, int], list[Group]] = {}
    for group in findings.groups:
        if not findings.parts[group.part, group.variant].kind.manual:
            by_part.setdefault((group.part, group.variant), []).append(group)
    data = json.dumps(_data(findings), separators=(",", ":")).replace("<", "\\u003c")
    page = environment.get_template("report.html").render(
        findings=findings,
        mean=fmean(findings.totals or [0]),
        median=median(findings.totals or [0]),
        bars=_histogram(findings.totals, findings.maximum),
        statistics=findings.statistics(),
        groups=by_part,
        shown=_TYPESET_GROUPS,
        typeset=_typeset,
        command=f"grader override --run {shlex.quote(str(folder))}",
        style=Markup(standalone_css() + (_HERE / "report.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=Markup(data),
    )
    return page.encode(errors="replace")


def _typeset(part: Part, typed: str) -> Markup:
    answer = Written(part, typed)
    if answer.reading is not None and isinstance(part.kind, TypedKind):
        latex = part.kind.as_latex(answer.reading)
        if 0 < len(latex) <= _LONGEST_TYPESET:
            return Markup(maths_html(latex))
    return Markup("<code>{}</code>").format(_short(typed, 300))


def _short(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[:longest]}… [shortened]"


def _histogram(totals: list[float], maximum: float) -> list[_Bar]:
    top = max(maximum, *totals, 1)
    unit = 10.0 ** math.floor(math.log10(top / _BINS))
    width = next(step * unit for step in (1, 2, 5, 10) if step * unit * _BINS * 1.5 >= top)
    counts = [0] * math.ceil(round(top / width, 6))
    for total in totals:
        counts[min(max(int(round(total / width, 6)), 0), len(counts) - 1)] += 1
    return [_Bar(n * width, (n + 1) * width, count) for n, count in enumerate(counts)]


def _data(findings: Findings) -> Json:
    """What the script lists on demand. Students, outcomes and reasons are cited by number."""
    students = {id(record): number for number, record in enumerate(findings.records)}
    outcomes: dict[Outcome, int] = {}
    reasons: dict[str, int] = {}

    def student(record: Record) -> Json:
        return {
            "id": record.id,
            "name": record.name,
            "also": [name for name in record.known_as if name not in (record.id, record.name)],
            "argument": shlex.quote(f"--student={record.known_as[0]}"),
            "total": record.total,
            "before": findings.before.get(record.id),
            "notes": [
                *filter(None, [record.flag, record.late.notice]),
                *(n for n in record.notices if n not in record.flag),
            ],
            "outcomes": [outcomes.setdefault(o, len(outcomes)) for o in record.outcomes.values()],
            "decisions": record.decisions,
        }

    return {
        "parts": list(findings.columns),
        "students": list(map(student, findings.records)),
        "outcomes": _outcome_rows(outcomes),
        "changes": [
            [students[id(record)], *figures, reasons.setdefault(reason, len(reasons))]
            for record, *figures, reason in findings.changes
        ],
        "reasons": list(reasons),
        "groups": {
            group.id: [group.part, group.variant, [students[id(m)] for m in group.members]]
            for group in findings.groups
        },
        "queue": [[students[id(record)], part] for record, part in findings.queue],
    }


def _outcome_rows(outcomes: dict[Outcome, int]) -> list[list[float | str]]:
    rows, room = [], _IMAGE_BYTES
    for outcome in outcomes:
        verdict = outcome.verdict
        failed = (
            f"{case.name}: {case.detail or case.feedback}"
            for case in verdict.cases
            if not case.passed
        )
        said = _short("\n".join(filter(None, (verdict.feedback, verdict.detail, *failed))))
        room -= len(verdict.image)
        figures = [outcome.part, verdict.status.value, outcome.points, outcome.worth]
        texts = [_short(outcome.answer or ""), _short(verdict.read_as), said]
        rows.append([*figures, *texts, verdict.image if room > 0 else ""])
    return rows

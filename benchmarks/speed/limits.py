"""Answers that are meant to exhaust a grader, and two large ones that are fair."""

from collections.abc import Iterator

from benchmarks.speed.measuring import (
    GRADER,
    Settings,
    in_turns,
    judge_pipe,
    require,
    write_lines,
)
from benchmarks.speed.table import Row, duration

SECONDS, MEGABYTES = 0.1, 2000
EXCESSIVE = {
    **{f"`{text}`": text for text in ("9^9^9^9", "(10^9)!", "(x+y+1)^5000", "1e999999999")},
    "a triple sum to a million": "sum(sum(sum(i*j*k, k, 1, 10^6), j, 1, 10^6), i, 1, 10^6)",
    "3,000 brackets": "(" * 3000 + "x" + ")" * 3000,
    "100 kB": "x+" * 50_000 + "1",
}
# A constant and a formula are compared by different rules.
REFERENCES = ("1/3", "x + y")
FAIR = {"400!/((200!)^2*2^400)": "binomial(400, 200)/4^200", "(a-x)^6000": "(x-a)^6000"}


def rows(settings: Settings) -> Iterator[Row]:
    questions = {
        name: [{"reference": reference, "answer": text} for reference in REFERENCES]
        for name, text in EXCESSIVE.items()
    }
    with judge_pipe() as ask:
        for reference in REFERENCES:
            ask({"reference": reference, "answer": "2"})
        judged = {name: list(map(ask, asked)) for name, asked in questions.items()}
        fair = {text: ask({"reference": key, "answer": text}) for text, key in FAIR.items()}
    slowest = 0.0
    for name, outcomes in judged.items():
        verdicts = {verdict for verdict, _ in outcomes}
        require(verdicts <= {"incorrect", "invalid"}, f"{name} was judged {verdicts}")
        seconds = max(usage.wall for _, usage in outcomes)
        slowest = max(slowest, seconds)
        yield Row(f"limits: {name}", f"{duration(seconds)}, {' or '.join(sorted(verdicts))}")
    for text, (verdict, usage) in fair.items():
        require(verdict == "correct", f"{text} was judged {verdict}")
        yield Row(f"limits: `{text}`", f"{duration(usage.wall)}, {verdict}")
    everything = [question for asked in questions.values() for question in asked]
    file = write_lines(settings.scratch / "limits.jsonl", everything)
    [process] = in_turns([[GRADER, "judge", file]], repeats=1)
    yield Row(
        f"the slowest of {len(EXCESSIVE)} answers meant to exhaust it",
        f"{duration(slowest)}, {process.megabytes:.0f} MB",
        target=f"within {duration(SECONDS)} and {MEGABYTES:,} MB",
        met=slowest <= SECONDS and process.megabytes < MEGABYTES,
    )

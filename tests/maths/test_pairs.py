"""What students type, as a table. Each misgrade adds a row to pairs.txt."""

from pathlib import Path

import pytest

from grader.grading.judging import judge_pair


def rows():
    for line in Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").split("\n"):
        if line and not line.startswith("#"):
            cells = [cell.strip(" ") for cell in f"{line} | ".split("|")]
            expect, reference, answer, domains = (
                cell.replace("⏎", "\n").replace("¦", "|") for cell in cells[:4]
            )
            variables = dict(entry.split(":") for entry in domains.split())
            yield pytest.param(expect, reference, answer, variables, id=line)


@pytest.mark.parametrize(("expect", "reference", "answer", "variables"), list(rows()))
def test_pair(expect, reference, answer, variables):
    verdict = judge_pair(reference, answer, variables)
    status, _, note = expect.partition(":")
    assert (verdict.status.value, verdict.note if note else "") == (status, note), verdict
    if status == "invalid":
        assert 0 <= verdict.span[0] < verdict.span[1] <= len(answer)
    if status == "correct":
        again = judge_pair(reference, verdict.read_as, variables)
        assert (again.status, again.read_as) == (verdict.status, verdict.read_as)

"""Checks over HTTP, beside an empty route on the same server."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice

from benchmarks.classes import generate
from benchmarks.peers import ROOT
from benchmarks.speed.load import Load, request, send
from benchmarks.speed.measuring import ASSIGNMENT, Settings, require
from benchmarks.speed.table import Row, duration
from grader.course.course import Course
from grader.grading.judging import judge_part

CLIENTS, SHARE = 50, 0.5

Answer = tuple[str, str]


def rows(settings: Settings) -> Iterator[Row]:
    paper = Course.open().paper(ASSIGNMENT)
    parts = {name: part for name, part in paper.parts.items() if not part.kind.manual}
    students = generate(paper, 50 if settings.quick else 1000, settings.seed)
    typed = [(name, sheet[name]) for sheet in students for name in parts if sheet[name]]
    warm_up = [(name, part.answer) for name, part in parts.items()]
    different = [answer for answer in dict.fromkeys(typed) if answer not in warm_up]

    @cache
    def verdict(name: str, text: str) -> str:
        return judge_part(parts[name], text, diagnose=False).status.value

    def checked(port: int, answers: Sequence[Answer], clients: int) -> tuple[Load, int]:
        checks = [request("/api/check", {"part": name, "answer": text}) for name, text in answers]
        load = send(port, checks, clients)
        for answer, body in zip(answers, load.bodies, strict=True):
            right = body is None or json.loads(body)["verdict"] == verdict(*answer)
            require(right, f"the service misjudged {answer}")
        return load, load.bodies.count(None)

    def row(port: int, work: str, answers: Sequence[Answer]) -> Row:
        empty = send(port, [request("/empty")] * len(typed), CLIENTS)
        require(None not in empty.bodies, "the empty route failed")
        load, failures = checked(port, answers, CLIENTS)
        return Row(
            f"{len(answers):,} checks over HTTP, {CLIENTS} clients: {work}",
            f"{_rate(load)}, {failures} failed",
            f"an empty route: {_rate(empty)}",
            f"{load.rate / empty.rate:.2f} of its rate",
            target=f"{SHARE} of an empty route's rate, no failures",
            met=load.rate >= SHARE * empty.rate and not failures,
        )

    with _server() as port:
        checked(port, warm_up, CLIENTS)
        yield row(port, "all different", different)
        yield row(port, "all seen before", list(islice(cycle(different), len(typed))))
    with _server() as port:
        checked(port, warm_up, CLIENTS)
        yield row(port, f"a class's answers, {len(different) / len(typed):.0%} new", typed)
    with _server() as port:
        checked(port, warm_up, CLIENTS)
        load, failures = checked(port, different, clients=1)
        yield Row(
            "a new check over HTTP, one client", f"{duration(1 / load.rate)}, {failures} failed"
        )


def _rate(load: Load) -> str:
    return f"{load.rate:,.0f} a second (load generator {load.usage.cpu / load.usage.wall:.0%} busy)"


@contextmanager
def _server() -> Iterator[int]:
    """A new one, which remembers no answer. Its socket queues requests until it has started."""
    command = [sys.executable, "-m", "benchmarks.speed.server"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as server:
        try:
            address = re.search(r":(\d+)/", server.stdout.readline())
            require(address, "the server did not start")
            yield int(address[1])
        finally:
            server.terminate()

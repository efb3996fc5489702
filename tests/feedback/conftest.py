from dataclasses import asdict, replace

import pytest

from grader.course.course import Course
from grader.course.facts import Fact
from grader.course.key import Part
from grader.kinds import kind_class
from grader.kinds.base import Setting
from grader.maths.scope import Symbol

SPEC = """\
schema: 1
title: A hidden rate
statement: Draws from a Poisson distribution.
symbols: {n: count, x: {domain: natural, size: n}, theta: positive}
parts:
  constant:
    kind: num
    ask: Which number?
    solution: It is ${{constant}}$, as the zebra shows.
    facts: [probability]
    mistakes: [{answer: "0.5", hint: 'Is $\\theta$ fair?'}]
  log-likelihood: {kind: expr, up_to_constant: [theta], ask: Write it.}
  estimator:
    kind: expr
    ask: Maximise it.
    facts: [{is: maximiser, of: "{{log-likelihood}}", in: theta}]
  bias:
    kind: num
    ask: Estimate the coin's bias.
    facts: [{is: maximiser, of: "{{coin}}", in: p, between: [0, 1]}]
  matrix: {kind: mat, ask: Write it., facts: [stochastic]}
  opinion: {kind: essay, ask: Discuss.}
"""
SOLVER = """\
import sympy as sp


def solve(n, x, theta):
    i, p = sp.Symbol("i", integer=True), sp.Symbol("p")
    total, hidden = sp.Sum(x[i], (i, 1, n)), sp.Rational(271828, 10**6)
    return {
        "constant": hidden,
        "log-likelihood": total * sp.log(theta) - n * theta,
        "estimator": total / n,
        "coin": 37 * sp.log(p) + 63 * sp.log(1 - p),
        "bias": sp.Rational(37, 100),
        "matrix": [[hidden, 1 - hidden], [0, 1]],
    }
"""
BROKEN = "schema: 1\ntitle: Broken\nstatement: x\nparts:\n  value: {kind: num, ask: Which}\n"
POLICIES = ("format", "verdict", "hints", "solution")


@pytest.fixture(scope="session")
def small_course(tmp_path_factory):
    """One assignment for each policy, named after it. Its secret is 0.271828 = 67957/250000."""
    root = tmp_path_factory.mktemp("course")
    files = {
        "exercises/rate.yaml": SPEC,
        "reference/rate.py": SOLVER,
        "exercises/broken.yaml": BROKEN,
        "reference/broken.py": "def solve():\n    raise ValueError('got 0.271828')\n",
        "exercises/other.yaml": BROKEN.replace("Broken", "Other"),
        "reference/other.py": "def solve():\n    return {'value': 2}\n",
        "exercises/assignments/second.yaml": "schema: 1\ntitle: Second\nexercises: [other]\n",
        "exercises/assignments/faulty.yaml": "schema: 1\ntitle: Faulty\nexercises: [broken]\n",
    }
    for policy in POLICIES:
        text = f"schema: 1\ntitle: Week 1\nexercises: [rate]\nfeedback: {policy}\n"
        files[f"exercises/assignments/{policy}.yaml"] = text
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Course(root)


@pytest.fixture(scope="session")
def make_part():
    """A part with no solver. `names` is such as "n:count x:natural:n", where x is a sample."""

    def make(answer, names="", kind="expr", facts=(), mistakes=None, given=(), **options):
        symbols = [Symbol(*name.split(":"))._asdict() for name in names.split()]
        part = Part("test.part", kind, {}, 1, "", symbols, list(given), answer)
        chosen = kind_class(kind)(**options)
        chosen = replace(chosen, **chosen.derived_options(answer, Setting(part.scope)))
        stated = (Fact.model_validate({"is": f} if isinstance(f, str) else f) for f in facts)
        return replace(
            part,
            options=asdict(chosen),
            facts=[fact.compiled(lambda _, text, **__: text, ()) for fact in stated],
            mistakes=[{"answer": text, "hint": hint} for text, hint in (mistakes or {}).items()],
        )

    return make

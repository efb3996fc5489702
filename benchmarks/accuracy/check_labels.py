"""Check every label with mpmath alone: `python -m benchmarks.accuracy.check_labels [FILE]`.

A right answer must agree with the reference at every point where the reference is defined, and a
wrong one must have a different value at some point. Transcriptions are Python expressions over
mpmath's names and `HELPERS`. In them `lambda` is spelt `lam`, and a sample is a list of `n` values.
"""

import ast
import random
import re
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from types import CodeType
from typing import Any

import mpmath
from mpmath import mp, mpf

from benchmarks.accuracy import PAIRS, Pair, load_pairs

# Working digits, digits that must agree, and points. Quadrature and series afford fewer.
CLOSED_FORM = (300, 100, 200)
ITERATIVE = (60, 30, 30)
FEWEST_POINTS = 20
# In a value as large as exp(exp(1000)) the working digits do not even fix the exponent.
MOST_BITS = 10**9


def series(term: Callable[[mpf], mpf], start: mpf) -> mpf:
    """Sum a series whose terms rise at most once and then die away."""
    total = mpf(0)
    for step in count():
        latest = term(start + step)
        total += latest
        if abs(latest) < mp.eps * abs(total):
            break
    return total


HELPERS = {
    "series": series,
    "upto": lambda first, last: map(mpf, range(int(first), int(last) + 1)),
    "probit": lambda q: mp.sqrt(2) * mp.erfinv(2 * q - 1),
    # Stand-ins for an unknown generating function and an unknown distribution function.
    "M": lambda t: 2 + mp.sin(t + 1) + t**2 / 7,
    "F": lambda x: 1 / (1 + mp.exp(1 - x / 3)),
}
NAMES = {**vars(mpmath), **HELPERS}


def compile_exactly(source: str) -> CodeType:
    """Compile a transcription with each number as an mpf, so that 1/3 is not a float."""

    class ExactNumbers(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.parse(f"mpf('{ast.get_source_segment(source, node)}')", mode="eval").body

        def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
            return node

    return compile(ExactNumbers().visit(ast.parse(source, mode="eval")), source, "eval")


def draw(domain: str, rng: random.Random, wide: bool) -> mpf:
    if domain == "probability":
        return mpf(rng.uniform(1e-4, 1 - 1e-4) if wide else rng.uniform(0.02, 0.98))
    if domain in ("natural", "integer"):
        size = mpf(rng.randint(0, rng.choice([3, 8, 60 if wide else 20])))
    elif domain != "positive" and rng.random() < 0.05:
        size = mpf(0)
    else:
        size = mpf(10 ** rng.uniform(-3, 4) if wide else 10 ** rng.uniform(-1, 1))
    return size * rng.choice([-1, 1]) if domain in ("real", "integer") else size


def points(pair: Pair, how_many: int, reach_far: bool) -> Iterator[dict[str, Any]]:
    rng = random.Random(pair["reference"])
    domains = pair["variables"]
    for index in range(how_many if domains else 1):
        wide = reach_far and index % 3 == 0
        point = {name: draw(domain, rng, wide) for name, domain in domains.items()}
        for name in pair.get("samples", []):
            point[name] = [draw(domains[name], rng, wide) for _ in range(int(point["n"]))]
        yield {"lam" if name == "lambda" else name: value for name, value in point.items()}


def flatten(value: Any) -> list[Any]:
    if isinstance(value, list):
        return [entry for item in value for entry in flatten(item)]
    return [value]


def evaluate(code: CodeType, point: dict[str, Any]) -> list[mpf] | None:
    """Return the entries of the value, or None where it is not a finite real."""
    try:
        entries = flatten(eval(code, NAMES | point))
    except (ZeroDivisionError, ValueError):
        return None
    real = all(not isinstance(entry, mpmath.mpc) and mp.isfinite(entry) for entry in entries)
    return entries if real else None


def tolerance(pair: Pair, expected: mpf, digits: int) -> mpf:
    if not pair["variables"] and re.search(r"\d\.\d", pair["answer"]):
        # A decimal may miss a constant by half a unit of the third significant digit.
        return 10 ** (mp.floor(mp.log10(abs(expected))) - 2) / 2
    return max(1, abs(expected)) / mpf(10) ** digits


def fault(pair: Pair) -> str | None:
    """Say what is amiss with the pair's label, if anything."""
    sources = pair["reference_mpmath"], pair["answer_mpmath"]
    iterative = any(re.search(r"\b(quad|series|diff)\(", source) for source in sources)
    mp.dps, digits, how_many = ITERATIVE if iterative else CLOSED_FORM
    reference, answer = map(compile_exactly, sources)
    right = pair["expect"] == "correct"
    agreed = 0
    for point in points(pair, how_many, reach_far=not iterative):
        expected = evaluate(reference, point)
        if expected is None or any(mp.mag(entry) > MOST_BITS for entry in expected):
            continue
        given = evaluate(answer, point)
        if given is None:
            if right:
                return f"labelled correct, but undefined at {mpmath.nstr(list(point.items()))}"
        elif all(
            abs(want - got) <= tolerance(pair, want, digits)
            for want, got in zip(expected, given, strict=True)
        ):
            agreed += 1
        elif right:
            return f"labelled correct, but differs at {mpmath.nstr(list(point.items()))}"
        else:
            return None
    if not right:
        return f"labelled wrong, but agrees at all {agreed} usable points"
    if agreed < (FEWEST_POINTS if pair["variables"] else 1):
        return f"only {agreed} usable points"
    return None


def main() -> int:
    pairs = load_pairs(Path(sys.argv[1]) if len(sys.argv) > 1 else PAIRS)
    failures = 0
    for line, pair in enumerate(pairs, start=1):
        if message := fault(pair):
            failures += 1
            print(f"line {line}: {pair['answer']}: {message}", flush=True)
    print(f"{len(pairs) - failures} of {len(pairs)} labels confirmed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

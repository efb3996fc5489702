"""Times a peer on each pair in a file: comparers.py sympy|math-verify PAIRS.jsonl

Each pair is first put into the peer's own notation, off the clock.
"""

import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import sympy as sp

from benchmarks.accuracy import Pair, load_pairs
from benchmarks.accuracy.adapters import as_latex, math_verify_config
from benchmarks.accuracy.reading import ASSUMPTIONS


def with_sympy(pair: Pair) -> Callable[[], bool]:
    names = {name: sp.Symbol(name, **ASSUMPTIONS[kind]) for name, kind in pair["variables"].items()}
    reference, answer = (pair[side].replace("^", "**") for side in ("reference", "answer"))
    return lambda: sp.simplify(sp.parse_expr(reference, names) - sp.parse_expr(answer, names)) == 0


def with_math_verify(pair: Pair) -> Callable[[], bool]:
    from math_verify import parse, verify

    config = [math_verify_config()]
    reference, answer = (as_latex(pair[s], pair["variables"]) for s in ("reference", "answer"))
    return lambda: verify(parse(reference, config), parse(answer, config))


if __name__ == "__main__":
    logging.disable()
    prepared = {"sympy": with_sympy, "math-verify": with_math_verify}[sys.argv[1]]
    for accepts in map(prepared, load_pairs(Path(sys.argv[2]))):
        cpu, started = time.process_time(), time.perf_counter()
        verdict = "correct" if accepts() else "incorrect"
        print(json.dumps([verdict, time.perf_counter() - started, time.process_time() - cpu]))

"""The peers behind the interface of `grader judge -`: JSON lines in, one verdict line out for each.

Run with the peers' interpreter: `python -m benchmarks.accuracy.adapters sympy|math-verify`.
Both get the help that a teacher wiring them up would give: Unicode spelt out, module prefixes
dropped, the usual function names, and `log` as the natural logarithm. They evaluate the text they
are given, so they are for benchmark pairs only. Neither is told the rule for rounded decimals.
"""

import json
import logging
import re
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn

import sympy as sp

from benchmarks.accuracy.reading import is_latex, read

SECONDS_PER_PAIR = 10
# LaTeX that Math-Verify cannot read, or reads in another sense, and what it wants instead.
DIALECT = [
    (r"\\log(?!_)", r"\\ln"),
    (r"\\limits", ""),
    (r"\{(\w)\}_", r"\1_"),
    (r"\\operatorname\{B\}", "B"),
]


class OutOfTime(BaseException):
    """Not an Exception, which SymPy would catch and carry on."""


def judge_with_sympy(reference: str, answer: str, variables: dict[str, str]) -> str:
    """Accept when `simplify` takes the difference to zero, if need be after `doit`."""
    try:
        expected, given = read(reference, variables), read(answer, variables)
        difference = expected - given
    except Exception:
        return "invalid"
    entries = difference if isinstance(difference, sp.MatrixBase) else [difference]
    equal = all(sp.simplify(entry) == 0 or sp.simplify(entry.doit()) == 0 for entry in entries)
    return "correct" if equal else "incorrect"


def as_latex(text: str, variables: dict[str, str]) -> str:
    """Math-Verify reads formulas only in LaTeX, so SymPy typesets the rest for it where it can."""
    if not is_latex(text):
        try:
            # No assumptions, or SymPy would be doing the comparing.
            formula = read(text, dict.fromkeys(variables, "complex"), exact=False)
            text = sp.latex(formula, ln_notation=True, mul_symbol="dot", inv_trig_style="full")
        except Exception:
            pass
    for pattern, replacement in DIALECT:
        text = re.sub(pattern, replacement, text)
    return f"${text.strip('$')}$"


def math_verify_config() -> Any:
    from math_verify import LatexExtractionConfig

    config = LatexExtractionConfig()
    # By default a trailing m or s is dropped as a unit.
    return replace(config, normalization_config=replace(config.normalization_config, units=False))


def judge_with_math_verify(reference: str, answer: str, variables: dict[str, str]) -> str:
    from math_verify import parse, verify

    # Its own time limits are off because they would cancel ours, which uses the same alarm.
    expected, given = (
        parse(as_latex(text, variables), [math_verify_config()], parsing_timeout=None)
        for text in (reference, answer)
    )
    if verify(expected, given, timeout_seconds=None):
        return "correct"
    unread = any(all(isinstance(found, str) for found in side) for side in (expected, given))
    return "invalid" if unread else "incorrect"


Judge = Callable[[str, str, dict[str, str]], str]
PEERS: dict[str, Judge] = {"math-verify": judge_with_math_verify, "sympy": judge_with_sympy}


def out_of_time(*_: object) -> NoReturn:
    raise OutOfTime


def verdict_within_limit(judge: Judge, row: dict[str, Any]) -> str:
    signal.signal(signal.SIGALRM, out_of_time)
    signal.alarm(SECONDS_PER_PAIR)
    try:
        return judge(row["reference"], row["answer"], row.get("variables", {}))
    except OutOfTime:
        return "review"
    except Exception:
        return "error"
    finally:
        signal.alarm(0)


if __name__ == "__main__":
    logging.getLogger("math_verify").setLevel(logging.ERROR)
    for line in sys.stdin:
        verdict = verdict_within_limit(PEERS[sys.argv[1]], json.loads(line))
        print(json.dumps({"verdict": verdict}), flush=True)

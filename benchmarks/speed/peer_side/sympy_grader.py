"""A grader as courses write one, with gradescope-utils and SymPy: sympy_grader.py SHEET RESULTS

It marks 12 answers of `tails-mle-markov`. Its key is typed in, and it gives no feedback.
"""

import sys
import unittest
from pathlib import Path

from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
from sympy import Symbol, parse_expr, simplify

KEY = {
    "grades-mle.log-likelihood": "(xB + xC)*log(theta) + xF*log(1/2 - 3*theta)",
    "grades-mle.estimator": "(xB + xC)/(6*(xB + xC + xF))",
    "poisson-mle.log-likelihood": "total*log(theta) - n*theta",
    "poisson-mle.estimator": "total/n",
    "variance-bias.expectation": "(n - 1)*sigma**2/n",
    "faulty-machine.day-three": "(1 - b)**2 + b*r",
    "faulty-machine.long-run": "r/(b + r)",
    "three-tails.expected-steps": "14",
    "tail-bounds.chebyshev": "9/16",
    "tail-bounds.chernoff": "exp(-16/45)",
    "map-estimation.beta-map": "(k + alpha - 1)/(n + alpha + beta - 2)",
    "map-estimation.uniform-prior": "k/n",
}
WORDS = ["xB", "xC", "xF", "theta", "total", "n", "sigma", "b", "r", "k", "alpha", "beta"]
NAMES = {name: Symbol(name, positive=True) for name in WORDS}


def case_for(part: str, answer: str) -> unittest.TestCase:
    class Case(unittest.TestCase):
        @weight(1)
        def runTest(self) -> None:
            self.assertEqual(simplify(parse_expr(answer, NAMES) - parse_expr(KEY[part], NAMES)), 0)

    return Case()


if __name__ == "__main__":
    sheet, results = map(Path, sys.argv[1:])
    answers = dict(line.split(": ") for line in sheet.read_text().splitlines())
    with results.open("w") as stream:
        JSONTestRunner(stream).run(unittest.TestSuite(case_for(p, answers[p]) for p in KEY))

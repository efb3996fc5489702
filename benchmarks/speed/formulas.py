"""Pairs of ordinary statistics formulas, half right and half wrong, with no text used twice."""

import re
from itertools import cycle
from random import Random

from benchmarks.accuracy import Pair

# Reference, right answer, wrong answer. A and B become different whole numbers, K a small power,
# and each letter a name of its domain.
FAMILIES = {
    "variance of a sum": ("A^2*s^2 + B^2*t^2", "(A*s)^2 + (B*t)^2", "(A*s + B*t)^2"),
    "binomial variance": ("A*n*p*(1 - p)/B", "A*(n*p - n*p^2)/B", "A*(n*p - p^2)/B"),
    "standard error": ("A*s/sqrt(B*n)", "sqrt(A^2*s^2/(B*n))", "A*s/(B*sqrt(n))"),
    "z-score": ("(x - A)/(B*s/sqrt(n))", "sqrt(n)*(x - A)/(B*s)", "n*(x - A)/(B*s)"),
    "uniform variance": ("(A*t - B*s)^2/12", "(B*s - A*t)^2/12", "(A^2*t^2 - B^2*s^2)/12"),
    "second moment": (
        "A*s^2 + (x + B)^2",
        "x^2 + 2*B*x + B^2 + A*s^2",
        "x^2 + B^2 + A*s^2",
    ),
    "posterior mean": (
        "(s + A)/(s + t + A + B)",
        "1 - (t + B)/(s + t + A + B)",
        "(s + A - 1)/(s + t + A + B - 2)",
    ),
    "beta variance": (
        "A*s*t/((A*s + t)^2*(A*s + t + 1))",
        "(A*s/(A*s + t))*(t/(A*s + t))/(A*s + t + 1)",
        "A*s*t/((A*s + t)*(A*s + t + 1))",
    ),
    "shrinkage": (
        "(n*x/s^2 + A/t^2)/(n/s^2 + 1/t^2)",
        "(n*x*t^2 + A*s^2)/(n*t^2 + s^2)",
        "(n*x*s^2 + A*t^2)/(n*t^2 + s^2)",
    ),
    "Bayes' rule": (
        "A*p/(A*p + B*(1 - p))",
        "1/(1 + B*(1 - p)/(A*p))",
        "A*p/(A*p + B)",
    ),
    "score": ("A/p - (n - A)/(1 - p)", "(A - n*p)/(p*(1 - p))", "(A - n*p)/(p*(1 + p))"),
    "Fisher information": (
        "A*n/p + A*n/(1 - p)",
        "A*n/(p*(1 - p))",
        "A*n/(p^2*(1 - p))",
    ),
    "exponential density": ("exp(-t/(A*s))/(A*s)", "1/(A*s*exp(t/(A*s)))", "A*s*exp(-t/(A*s))"),
    "normal density": (
        "exp(-(x - A)^2/(2*s^2))/sqrt(2*pi*s^2)",
        "exp(-((x - A)/s)^2/2)/(s*sqrt(2*pi))",
        "exp(-(x - A)^2/s^2)/(s*sqrt(2*pi))",
    ),
    "gamma density": (
        "s^K*t^(K - 1)*exp(-s*t/A)/(A^K*factorial(K - 1))",
        "(s/A)*(s*t/A)^(K - 1)*exp(-s*t/A)/factorial(K - 1)",
        "(s*t/A)^K*exp(-s*t/A)/factorial(K - 1)",
    ),
    "Poisson pmf": (
        "(A*s)^n*exp(-A*s)/factorial(n)",
        "A^n*s^n/(exp(A*s)*factorial(n))",
        "A*s^n*exp(-A*s)/factorial(n)",
    ),
    "binomial pmf": (
        "binomial(n + A, 2)*p^2*(1 - p)^(n + A - 2)",
        "(n + A)*(n + A - 1)*p^2*(1 - p)^(n + A - 2)/2",
        "(n + A)*(n + A - 1)*p^2*(1 - p)^(n + A)/2",
    ),
    "geometric mean": ("A*(1 - p)/p + B", "A/p - A + B", "A/p + B"),
    "log-likelihood": (
        "A*n*log(s) - B*s*t",
        "log(s^(A*n)) - t*B*s",
        "A*log(n*s) - B*s*t",
    ),
    "normal log-likelihood": (
        "-n*log(2*pi*s^2)/2 - A*t/(2*s^2)",
        "-n*log(2*pi)/2 - n*log(s) - A*t/(2*s^2)",
        "-n*log(2*pi)/2 - n*log(s)/2 - A*t/(2*s^2)",
    ),
    "divergence": (
        "log(A*s/t) + t/(A*s) - 1",
        "log(A*s) - log(t) + (t - A*s)/(A*s)",
        "log(t/(A*s)) + t/(A*s) - 1",
    ),
    "moment generating function": (
        "exp(A*x + B*s^2*x^2/2)",
        "exp(A*x)*exp(B*(s*x)^2/2)",
        "exp(A*x) + exp(B*(s*x)^2/2)",
    ),
    "logistic": (
        "1/(1 + exp(-(A*x + B)))",
        "exp(A*x + B)/(1 + exp(A*x + B))",
        "1/(1 + exp(A*x + B))",
    ),
    "Hoeffding": ("2*exp(-2*n*t^2/A^2)", "2/exp(2*n*(t/A)^2)", "2*exp(-n*t^2/A^2)"),
    "Cantelli": ("s^2/(s^2 + A*n*t^2)", "1/(1 + A*n*(t/s)^2)", "s^2/(A*n*t^2)"),
}
DOMAINS = {"x": "real", "s": "positive", "t": "positive", "p": "probability", "n": "natural"}
NAMES = {
    "x": ["x", "y", "z", "mu", "w", "u"],
    "s": ["s", "sigma", "theta", "alpha", "a", "r"],
    "t": ["t", "tau", "b", "v", "h", "c"],
    "p": ["p", "q", "rho"],
    "n": ["n", "m", "k"],
}


def pairs(count: int, seed: int) -> list[Pair]:
    """The families take turns, each with a right answer and then a wrong one."""
    random, seen, made = Random(seed), set(), []
    turns = cycle((family, right) for family in FAMILIES.values() for right in (True, False))
    while len(made) < count:
        (reference, good, bad), right = next(turns)
        pair = _filled(reference, good if right else bad, random)
        while seen & {pair["reference"], pair["answer"]}:
            pair = _filled(reference, good if right else bad, random)
        seen |= {pair["reference"], pair["answer"]}
        made.append(pair | {"expect": "correct" if right else "incorrect"})
    return made


def _filled(reference: str, answer: str, random: Random) -> Pair:
    letters = sorted(set(re.findall(r"\b[xstpn]\b", reference)))
    meaning = {letter: random.choice(NAMES[letter]) for letter in letters}
    meaning |= dict(zip("AB", random.sample(range(2, 100), 2), strict=True))
    meaning["K"] = random.randint(2, 5)

    def filled(text: str) -> str:
        return re.sub(r"\b[a-zA-Z]\b", lambda letter: str(meaning[letter[0]]), text)

    variables = {meaning[letter]: DOMAINS[letter] for letter in letters}
    return {"reference": filled(reference), "answer": filled(answer), "variables": variables}

"""Check for the code part of `max-entropy`: the constraints, then the entropy reached."""

import numpy as np
from scipy import optimize, special

from grader.kinds.code.checking import Student, Wrong, as_numbers

TOLERANCE = 1e-3


def check_solve(max_entropy: Student) -> float:
    cases = [(6, 4.5), (6, 3.5), (2, 1.25)]
    for k, low, high in ((4, 1.4, 2.0), (10, 7.0, 9.0), (15, 3.0, 6.0)):
        cases.append((k, round(max_entropy.rng.uniform(low, high), 2)))
    for k, mu in cases:
        pmf = as_numbers(max_entropy(k, mu), (k,), "the probabilities")
        if pmf.min() < -1e-9 or not abs(pmf.sum() - 1) <= TOLERANCE:
            raise Wrong(
                "not_a_distribution",
                f"Probabilities are at least 0 and add up to 1. Yours add up to {pmf.sum():.5g}, "
                f"and the smallest is {pmf.min():.3g}.",
            )
        pmf = pmf.clip(0)
        mean = float(pmf @ np.arange(1, k + 1))
        if abs(mean - mu) > TOLERANCE:
            raise Wrong("wrong_mean", f"On the values 1 to {k}, your mean is {mean:.5g}, not {mu}.")
        # Measured at the student's own mean, so that one tolerance is not charged twice.
        total = float(pmf.sum())
        entropy, most = special.entr(pmf / total).sum(), greatest_entropy(k, mean / total)
        if entropy < most - TOLERANCE:
            raise Wrong(
                "not_optimal",
                f"Your distribution has the right mean, but its entropy of {entropy:.4f} is not "
                "the greatest possible.",
                f"The greatest is {most:.4f}.",
            )
    return 1.0


def greatest_entropy(k: int, mu: float) -> float:
    """By duality, the least value of the log partition function less the exponent times mu."""
    centred = np.arange(1, k + 1) - mu
    return float(optimize.minimize_scalar(lambda tilt: special.logsumexp(tilt * centred)).fun)

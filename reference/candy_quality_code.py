"""Check for the code part of `candy-quality`."""

import numpy as np

from grader.kinds.code.checking import Student, Wrong, as_number, close, expect_close


def check_ecdf(ecdf: Student) -> float:
    rng = ecdf.rng
    tied = rng.choice([1.0, 2.0, 3.0, 5.0], 95)
    for samples in (np.array([3.0, 1.0, 3.0, 5.0]), np.array([2.0]), tied, rng.normal(0, 4, 30)):
        between = rng.uniform(samples.min(), samples.max(), 3)
        for x in map(float, (*samples[:6], *between, samples.min() - 1, samples.max() + 1)):
            share = as_number(ecdf(samples, x), "the empirical CDF")
            if not close(share, np.mean(samples <= x)) and close(share, np.mean(samples < x)):
                raise Wrong("strict_inequality", "Samples equal to x count too.")
            expect_close(share, np.mean(samples <= x), "the empirical CDF")
    return 1.0

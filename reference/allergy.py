import numpy as np
import sympy as sp

from grader.solving import Key


def solve(
    sneeze_if_allergy: sp.Rational, allergy: sp.Rational, sneeze: sp.Rational
) -> dict[str, object]:
    both = sneeze_if_allergy * allergy
    if both > sneeze:
        raise ValueError("more people sneeze with the allergy than sneeze at all")
    return {"posterior": both / sneeze, "both": both}


def check(
    key: Key, rng: np.random.Generator, sneeze_if_allergy: float, allergy: float, sneeze: float
) -> None:
    towns, people = 400, 10**7
    sneeze_otherwise = (sneeze - sneeze_if_allergy * allergy) / (1 - allergy)
    allergic = rng.binomial(people, allergy, towns)
    allergic_sneezers = rng.binomial(allergic, sneeze_if_allergy)
    other_sneezers = rng.binomial(people - allergic, sneeze_otherwise)
    key.is_mean_of("posterior", allergic_sneezers / (allergic_sneezers + other_sneezers))

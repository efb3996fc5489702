"""The standard normal distribution function and its inverse, which stay as they are written."""

import sympy as sp
from sympy.core.function import AppliedUndef

Phi = sp.Function("Phi", positive=True)
Phiinv = sp.Function("Phiinv", real=True)


def ceiling(value: sp.Expr) -> sp.Expr:
    """SymPy's `ceiling`, which here sees through `Phi` and `Phiinv` too."""
    written_out = (
        sp.sympify(value)
        .replace(Phi, lambda z: sp.erfc(-z / sp.sqrt(2)) / 2)
        .replace(Phiinv, lambda chance: sp.sqrt(2) * sp.erfinv(2 * chance - 1))
    )
    is_number = not (written_out.free_symbols or written_out.atoms(AppliedUndef))
    return sp.ceiling(written_out if is_number else value)

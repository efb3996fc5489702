"""A pair's text as a SymPy expression, by `parse_expr` or `parse_latex`, for the peers."""

import re
import unicodedata
from typing import Any

import sympy as sp
from sympy.parsing.latex import parse_latex
from sympy.parsing.sympy_parser import (
    convert_xor,
    implicit_application,
    implicit_multiplication,
    parse_expr,
    rationalize,
    split_symbols_custom,
    standard_transformations,
)

ASSUMPTIONS = {
    "complex": {},
    "real": {"real": True},
    "positive": {"positive": True},
    "nonnegative": {"nonnegative": True},
    "probability": {"positive": True},  # SymPy has no assumption for an upper bound
    "integer": {"integer": True},
    "natural": {"integer": True, "nonnegative": True},
}
SIGNS = str.maketrans(
    {"−": "-", "·": "*", "×": "*", "½": "(1/2)", "√": " sqrt ", "Γ": " Gamma", "Φ": " Phi"}
    | {"⌈": " ceiling(", "⌉": ")"}
)


def normal_cdf(z: sp.Expr) -> sp.Expr:
    return (1 + sp.erf(z / sp.sqrt(2))) / 2


def normal_quantile(q: sp.Expr) -> sp.Expr:
    return sp.sqrt(2) * sp.erfinv(2 * q - 1)


NAMES = {
    **dict.fromkeys(["C", "comb"], sp.binomial),
    **dict.fromkeys(["B", "Beta"], sp.beta),
    **dict.fromkeys(["Phi", "cdf"], normal_cdf),
    "ppf": normal_quantile,
    "e": sp.E,
    "pi": sp.pi,
    "Gamma": sp.gamma,
    "abs": sp.Abs,
    "max": sp.Max,
    "min": sp.Min,
    "ceil": sp.ceiling,
    "arcsin": sp.asin,
    "arctan": sp.atan,
    "array": sp.Matrix,
    "log2": lambda x: sp.log(x, 2),
    "log1p": lambda x: sp.log(1 + x),
    "expm1": lambda x: sp.exp(x) - 1,
    "sum": lambda term, *limits: sp.Sum(term, limits),
    "prod": lambda term, *limits: sp.Product(term, limits),
    "F": sp.Function("F"),
    "M": sp.Function("M"),
}


def is_latex(text: str) -> bool:
    return "\\" in text or "^{" in text


def spell_out(text: str) -> str:
    """Rewrite Unicode, bars, labels and module prefixes in the ASCII that `parse_expr` reads."""
    text = re.sub("[⁻⁰¹²³⁴-⁹ⁿ]+", lambda m: f"^({unicodedata.normalize('NFKC', m[0])})", text)
    text = re.sub("[α-ω]", lambda m: " " + unicodedata.name(m[0]).split()[-1].lower() + " ", text)
    text = re.sub(" ?([₀-₉ᵢ])", lambda m: f"_{unicodedata.normalize('NFKC', m[1])} ", text)
    for pattern, replacement in [
        (r"^\w+ = ", ""),
        (r"\b(np|sp|math|norm)\.", ""),
        (r"\b(lambda|lam)\b", "lamda"),
        (r"Phi\^(-1|\(-1\))", "ppf"),
        (r"\|([^|]+)\|", r" abs(\1)"),
        (r"\b([a-z])_([ijn])\b", r"\1[\2]"),
        (r"%", "/100"),
        (r"sqrt +(\w+)", r"sqrt(\1)"),
    ]:
        text = re.sub(pattern, replacement, text.translate(SIGNS))
    return text.strip()


def read_plain(text: str, symbols: dict[str, sp.Symbol], exact: bool) -> Any:
    text = spell_out(text)
    names = NAMES | {name.replace("lambda", "lamda"): symbol for name, symbol in symbols.items()}
    for name in re.findall(r"\b([a-z])\[", text):
        names[name] = sp.IndexedBase(symbols[name])
    # Splitting does not look names up, so it is only for products of declared letters.
    transformations = (
        *standard_transformations,
        convert_xor,
        split_symbols_custom(lambda word: len(word) > 1 and set(word) <= set(symbols)),
        implicit_multiplication,
        implicit_application,
        *([rationalize] if exact else []),
    )
    value = parse_expr(text, names, transformations)
    return sp.Matrix(value) if isinstance(value, list | tuple) else value


def read_latex(text: str, symbols: dict[str, sp.Symbol]) -> Any:
    text = re.sub(r"\\left|\\right|\\boxed|\$", "", text)
    value = parse_latex(re.sub(r"\\[dt]frac", r"\\frac", text), strict=True)
    value = value.rhs if isinstance(value, sp.Eq) else value
    for call in sorted(value.atoms(sp.core.function.AppliedUndef), key=sp.count_ops, reverse=True):
        # parse_latex takes p(1-p) for a call, and knows no special functions.
        name = call.func.__name__
        if name in symbols:
            value = value.replace(call.func, lambda factor, name=name: symbols[name] * factor)
        elif callable(NAMES.get(name)):
            value = value.replace(call.func, NAMES[name])
    known = {"e": sp.E, "pi": sp.pi} | symbols
    meanings = {}
    for symbol in value.atoms(sp.Symbol):
        name = re.sub("[{}]", "", symbol.name)
        base, _, index = name.partition("_")
        if name in known:
            meanings[symbol] = known[name]
        elif base in symbols:
            meanings[symbol] = sp.IndexedBase(symbols[base])[known.get(index, sp.Symbol(index))]
    return value.xreplace(meanings)


def read(text: str, variables: dict[str, str], exact: bool = True) -> Any:
    """Read with the declared domains as assumptions; `exact` turns decimals into fractions."""
    symbols = {name: sp.Symbol(name, **ASSUMPTIONS[domain]) for name, domain in variables.items()}
    value = read_latex(text, symbols) if is_latex(text) else read_plain(text, symbols, exact)
    # Both parsers turn a word they do not know into a symbol.
    unknown = {s.name for s in value.free_symbols if isinstance(s, sp.Symbol)} - set(variables)
    if unknown:
        raise ValueError(f"unknown names: {sorted(unknown)}")
    return value

"""The names that an exercise declares, with their domains and constraints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from grader.errors import GraderError


class Domain(NamedTuple):
    meaning: str
    low: int | None = None
    high: int | None = None
    closed: bool = False
    integer: bool = False
    nonzero: bool = False


DOMAINS = {
    "real": Domain("real"),
    "positive": Domain("positive", low=0),
    "nonnegative": Domain("nonnegative", low=0, closed=True),
    "negative": Domain("negative", high=0),
    "probability": Domain("strictly between 0 and 1", low=0, high=1),
    "integer": Domain("an integer", integer=True),
    "natural": Domain("0, 1, 2, ...", low=0, closed=True, integer=True),
    "count": Domain("1, 2, 3, ...", low=1, closed=True, integer=True),
    "binary": Domain("0 or 1", low=0, high=1, closed=True, integer=True),
    "sign": Domain("-1 or 1", low=-1, high=1, closed=True, integer=True, nonzero=True),
}


class Symbol(NamedTuple):
    name: str
    domain: str = "real"
    size: str = ""
    """Makes it a family, such as a sample: the name that counts its members."""
    runs_to: str = ""
    """Makes it a free index, from 1 to this name."""
    function: bool = False
    examples: tuple[str, ...] = ()
    """For an unknown function: formulas in `t` that stand in for it at the probes."""


@dataclass(frozen=True)
class Scope:
    symbols: tuple[Symbol, ...] = ()
    constraints: tuple[str, ...] = ()

    @staticmethod
    def of(domains: Mapping[str, str], constraints: Iterable[str] = ()) -> Scope:
        """A scope of plain names. Here `function` also counts as a domain."""
        symbols = []
        for name, domain in domains.items():
            if domain != "function" and domain not in DOMAINS:
                known = ", ".join(DOMAINS)
                raise GraderError(f"{name}: unknown domain {domain!r}; use one of {known}")
            is_function = domain == "function"
            symbols.append(Symbol(name, function=True) if is_function else Symbol(name, domain))
        return _shared(tuple(symbols), tuple(constraints))

    def __hash__(self) -> int:
        return hash((self.symbols, self.constraints))

    @cached_property
    def scalars(self) -> dict[str, Symbol]:
        return {s.name: s for s in self.symbols if not s.size and not s.function}

    @cached_property
    def families(self) -> dict[str, Symbol]:
        return {s.name: s for s in self.symbols if s.size}

    @cached_property
    def functions(self) -> dict[str, Symbol]:
        return {s.name: s for s in self.symbols if s.function}

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        """The names that say how far a sum with no limits runs."""
        return tuple(dict.fromkeys(filter(None, (s.size or s.runs_to for s in self.symbols))))

    def extended(self, *symbols: Symbol, constraints: Iterable[str] = ()) -> Scope:
        """Add names. One that is already declared keeps its declaration."""
        taken = {symbol.name for symbol in self.symbols}
        added = tuple(symbol for symbol in symbols if symbol.name not in taken)
        return _shared(self.symbols + added, (*self.constraints, *constraints))

    def with_symbols(self, symbols: Iterable[Symbol]) -> Scope:
        return _shared(tuple(symbols), self.constraints)

    def allowed(self) -> list[str]:
        """Each name as a student would type it."""
        index = next((s.name for s in self.symbols if s.runs_to), "i")
        return [
            f"{s.name}_{index}" if s.size else f"{s.name}(...)" if s.function else s.name
            for s in self.symbols
        ]

    def described(self) -> list[str]:
        """Each name with what it stands for."""
        return [
            f"{name}: {_meaning(s)}" for name, s in zip(self.allowed(), self.symbols, strict=True)
        ]


def _meaning(symbol: Symbol) -> str:
    if symbol.function:
        return "an unknown function"
    if symbol.runs_to:
        return f"an index from 1 to {symbol.runs_to}"
    meaning = DOMAINS[symbol.domain].meaning
    return f"{symbol.size} values, each {meaning}" if symbol.size else meaning


# Equal scopes share one object, and so one set of lookup tables.
_shared = lru_cache(maxsize=1024)(Scope)

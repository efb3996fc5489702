"""What a run of letters means in one scope: `br`, `np`, `xbar`, `nlog`, `K`."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.errors import InputError, Span
from grader.maths.functions import SPELLINGS
from grader.maths.notation.forms import FORMS
from grader.maths.notation.scanner import GREEK
from grader.maths.scope import Scope

ALIASES = {
    **dict.fromkeys(("lam", "lamda", "lmbda", "lambd"), "lambda"),
    **dict.fromkeys(("eps", "varepsilon"), "epsilon"),
    "varphi": "phi",
    "vartheta": "theta",
    "varrho": "rho",
}
CONSTANTS = {
    **dict.fromkeys(("oo", "inf", "infty", "infinity", "Inf", "Infinity"), "oo"),
    **dict.fromkeys(("pi", "Pi", "PI"), "pi"),
    "e": "e",
    "E": "e",
    "True": "true",
    "true": "true",
}
BUILTINS = {**SPELLINGS, **{spelling: spelling for spelling in FORMS}}
_ANY_CASE = {
    spelling.lower(): name
    for spelling, name in BUILTINS.items()
    if len(spelling) > 2 or spelling == "ln"
}
GREEK_NAMES = frozenset(GREEK.values())
ACCENTS = ("bar", "hat", "tilde")
_NAME = re.compile(rf"(.+?)(?:_?({'|'.join(ACCENTS)})|_\{{?(\w+)\}}?|(\d+))?")
_LONGEST_WORD = 40
_UNKNOWN, _BY_CASE = 100, 25


class Piece(NamedTuple):
    """One name or function within a word."""

    text: str
    start: int
    end: int
    known: bool = True


def name_parts(name: str) -> tuple[str, str]:
    """The letter and the subscript or accent of a name: `x_A`, `xbar`, `pi1`."""
    match = _NAME.fullmatch(name)
    if not match:
        return name, ""
    base = GREEK.get(match[1], match[1])
    return ALIASES.get(base, base), match[2] or match[3] or match[4] or ""


def builtin(spelling: str) -> str | None:
    return BUILTINS.get(spelling) or _ANY_CASE.get(spelling.lower())


class Vocabulary:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._exact = {"".join(name_parts(s.name)): s.name for s in scope.symbols}
        self._names = set(self._exact.values())
        by_case: dict[str, set[str]] = {}
        for spelling, name in self._exact.items():
            by_case.setdefault(spelling.lower(), set()).add(name)
        self._by_case = {key: names.pop() for key, names in by_case.items() if len(names) == 1}
        self.subscripted = {base.lower() for base, sub in map(name_parts, scope.scalars) if sub}
        self.pieces = lru_cache(maxsize=512)(self._pieces)

    def exact(self, spelling: str) -> str | None:
        return self._exact.get(ALIASES.get(spelling, spelling))

    def declared(self, base: str, subscript: str = "") -> str | None:
        """The declared name so spelt. Case is forgiven when only one name fits."""
        if base in self._names and not subscript:
            return base
        spelling = ALIASES.get(base, base) + subscript
        folded = ALIASES.get(base.lower(), base.lower()) + subscript.lower()
        return self._exact.get(spelling) or self._by_case.get(folded)

    def family(self, base: str) -> str | None:
        name = self.declared(base)
        return name if name in self.scope.families else None

    def family_suffix(self, spelling: str) -> tuple[str, str] | None:
        """Read `xbar`, `xi` or `xn` as a family and what follows it."""
        for suffix in ("bar", "i", "j", *self.scope.sizes):
            family = spelling.endswith(suffix) and self.family(spelling[: -len(suffix)])
            if family and (suffix in ("i", "j") or family not in self.scope.scalars):
                return family, suffix
        return None

    def _cost(self, spelling: str) -> int | None:
        if self.exact(spelling):
            return 10
        if self.scope.families and self.family_suffix(spelling):
            return 11
        if spelling in ("e", "pi") or (len(spelling) > 1 and spelling in BUILTINS):
            return 12
        if self.declared(spelling) or spelling.lower() in _ANY_CASE:
            return _BY_CASE
        if ALIASES.get(spelling, spelling).lower() in self.subscripted:
            return 2 * _BY_CASE
        if len(spelling) == 1 or ALIASES.get(spelling, spelling) in GREEK_NAMES:
            return _UNKNOWN
        return None

    def _pieces(self, word: str) -> tuple[Piece, ...]:
        """The cheapest way to cut a word: few pieces, spelt exactly, all declared."""
        if len(word) == 1 or self.exact(word) or (word in CONSTANTS and self._cost(word) is None):
            return (Piece(word, 0, len(word)),)
        if len(word) > _LONGEST_WORD:
            return (Piece(word, 0, len(word), known=False),)
        best: list[tuple[int, tuple[Piece, ...]]] = [(0, ())]
        for end in range(1, len(word) + 1):
            options = [
                (best[start][0] + cost, (*best[start][1], Piece(text, start, end, cost < _UNKNOWN)))
                for start in range(end)
                if (cost := self._cost(text := word[start:end])) is not None
            ]
            best.append(min(options))
        pieces = best[-1][1]
        strangers = sum(not piece.known and piece.text not in GREEK_NAMES for piece in pieces)
        if word == "nan" or (len(word) > 3 and strangers > 1):
            return (Piece(word, 0, len(word), known=False),)
        return pieces


vocabulary_of = lru_cache(maxsize=1024)(Vocabulary)


def unknown_name(name: str, span: Span | None, scope: Scope) -> InputError:
    allowed = ", ".join(scope.allowed())
    mend = f"You may use: {allowed}." if allowed else "This answer takes numbers only."
    return InputError("unknown_name", f"Unknown name {name.removesuffix('_?')}. {mend}", span)

"""The words and signs of an independence proof, each reduced to one letter for its role."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.errors import Span
from grader.maths.independence import CONTRACTION, DECOMPOSITION, SYMMETRY, WEAK_UNION
from grader.maths.notation.characters import simplified
from grader.maths.notation.scanner import check_length

RULE_OF_ROLE = {"D": DECOMPOSITION, "W": WEAK_UNION, "C": CONTRACTION, "S": SYMMETRY}

_SPACE = (
    r"[^\S\n]|[$`~*\"]|\\[,;:! ]|\\q?quad|\\h(?:space\*?\{[^{}]*\}|fill)"
    r"|\\m?kern *-?[\d.]+ *[a-z]{2}"
)
_PERP = r"[⊥⟂⫫⫠╨┴∐⨿]|(?:\\?_){1,3} ?\|\|? ?(?:\\?_){1,3}|\\(?:perp|bot)"
_END = r"(?![a-z])"
# The first pattern that matches gives the role. A space stands for what is ignored.
_ROLES = (
    (";", r"[\n;]|\\\\(?:\[[\d.]+[a-z]{2}\])?|\\(?:newline|item)"),
    (" ", rf"(?:{_SPACE})+|\\(?:begin|end)\{{[a-z*]+\}}(?:\{{[lcr|]+\}})?|\\[()\[\]]"),
    (">", r"[=-]+>|[⊢⊨]|\\(?:implies|(?:long)?rightarrow|to|therefore|vdash|models)" + _END),
    (" ", r"\\(?:text[a-z]*|math[a-z]+|mbox|operatorname|left|right|bigg?[lrm]?|boxed|tag)" + _END),
    ("P", rf"(?:{_PERP})(?:(?:{_SPACE}|[{{}}])*(?:{_PERP}))?|\|\|"),
    ("P", r"\\(?:indep[a-z]*|ind|ci|upmodels|vbar|amalg|coprod)" + _END),
    ("P", r"(?:(?:is|are) +)?(?:conditionally +)?(?:indep(?:endent)?|ind|perp)\b\.?(?: +of\b)?"),
    ("|", r"[|│]|\\(?:mid|vert|\|)|condition(?:al|ed) +on\b"),
    ("0", r"∅|\\(?:emptyset|varnothing)|\\?\{ *\\?\}"),
    ("(", r"[(\[]|\\?\{|\\lbrace"),
    (")", r"[)\]]|\\?\}|\\rbrace"),
    (",", r"[,∪]|\\cup"),
    ("&", r"and\b|∧|\\(?:land|wedge|&)"),
    ("D", r"decomp[a-z]*"),
    ("W", rf"weak(?:{_SPACE}|-|\\?_)*union|wu\b"),
    ("C", r"contract[a-z]*|contr\b"),
    ("S", r"symm[a-z]*|sym\b"),
    ("G", r"given\b"),
    ("A", r"(?:premises?|premiss(?:es)?|givens|assum[a-z]+|hypothes[ie]s|hyp)" + _END),
    (">", r"(?:so|thus|hence|therefore|then|implies|imply|gives?|yields?|get|obtain)\b"),
    ("<", r"(?:from|of|on|to|with|using|since|because|as)\b|<=|<-|\\because"),
    ("!", r"(?:not?|n't|or|maybe|false|either|intersection|composition)\b|[¬?\u0338]|\\n(?:ot|eg)"),
    ("-", r"(?:by|via|the|rules?|property|axiom|law|we|have|know|it|that|this|which|is|use)\b"),
    ("-", r"(?:appl(?:y|ying|ied)|follows|first|second|third|last|previous|above|both|now)\b"),
    ("-", r"(?:combin(?:e|ed|ing)|together|also|next|again|see|can)\b"),
    ("-", r"(?:proof|answer|claim|conclusion|finally|required|desired|done|qed|q\.e\.d)\b"),
    ("-", r"(?:steps?|lines?)(?![a-z])|\d+(?:st|nd|rd|th)?|[-.:#%+∎□■◻✓]|//"),
    ("-", r"\\(?:qed|square|blacksquare|box)"),
    ("@", "&"),
    ("?", r"\\?[^\W\d_][^\W_]*(?:_\{[^\W_]+\}|_[^\W_]+)?|."),
)
_WORD = re.compile("|".join(f"({pattern})" for _, pattern in _ROLES), re.IGNORECASE)


class Word(NamedTuple):
    role: str
    """`V` for a variable, or a role from the table above."""
    text: str
    span: Span


def words_of(typed: str, variables: Sequence[str]) -> Iterator[Word]:
    check_length(typed)
    text, offsets = simplified(typed)
    aligned = "\\\\" in text or "\\begin" in text
    for match in _WORD.finditer(text):
        role = _ROLES[(match.lastindex or 0) - 1][0]
        span = offsets[match.start()], offsets[match.end() - 1] + 1
        if role == "@":  # In LaTeX it lines up columns.
            role = " " if aligned else "&"
        names = _names(match[0], variables) if role == "?" or match[0].isupper() else []
        if names:
            yield from (Word("V", name, span) for name in names)
        elif role != " ":
            yield Word(role, match[0], span)


def _names(word: str, variables: Sequence[str]) -> list[str]:
    """The variables that a word such as `YW` runs together. None, unless they are all of it."""
    spellings = {_bare(name): name for name in variables}
    folded = {spelling.lower(): name for spelling, name in spellings.items()}
    if len(folded) == len(spellings):
        spellings, word = folded, word.lower()
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    found = re.findall(pattern, _bare(word))
    return [spellings[name] for name in found] if "".join(found) == _bare(word) else []


def _bare(name: str) -> str:
    return re.sub(r"[_{}]", "", name)

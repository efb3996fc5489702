"""Text to tokens, before any name is looked up. LaTeX, Python and Unicode meet here."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.errors import InputError, Span
from grader.maths import limits
from grader.maths.notation.characters import simplified


class Token(NamedTuple):
    type: str
    text: str
    start: int
    end: int
    gap: int = 0
    """The width of the space before it."""

    @property
    def span(self) -> Span:
        return self.start, self.end

    def becoming(self, type: str, text: str) -> "Token":
        return Token(type, text, self.start, self.end, self.gap)


Tokens = Sequence[Token]

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _LOWER.split(), strict=True))
GREEK |= {letter.upper(): GREEK[letter].title() for letter in "γδθλξπσφψω"}

# Each entry is TYPE:text, then the ways to type it.
_SPELLINGS = r"""
    PLUS:+ + | MINUS:- - | TIMES:* * .* \cdot \times \ast | OVER:/ / ./ \div | POWER:^ ^ ** .^
    SUB:_ _ \_ | COMMA:, , | SEMICOLON:; ; | COLON:: : | STOP:. . | BANG:! ! | PRIME:' ' \prime
    PERCENT:% % \% | AMP:& & | ROW:\\ \\ \cr | DOTS:... ... \dots \ldots \cdots \dotsb \dotsc
    OPEN:( ( | CLOSE:) ) | OPEN:[ [ \lbrack | CLOSE:] ] \rbrack
    OPEN:{ { \{ \lbrace | CLOSE:} } \} \rbrace
    OPEN:⌊ ⌊ \lfloor | CLOSE:⌋ ⌋ \rfloor | OPEN:⌈ ⌈ \lceil | CLOSE:⌉ ⌉ \rceil
    RELATION:= = == := \equiv \coloneqq | RELATION:≈ ≈ ~= =~ \approx \simeq \cong \doteq
    RELATION:< < \lt | RELATION:<= <= =< \le \leq \leqslant | RELATION:!= != <> \ne \neq
    RELATION:> > \gt | RELATION:>= >= \ge \geq \geqslant | RELATION:~ ~ \sim ∝ \propto
    RELATION:-> -> \to \rightarrow | RELATION:in ∈ \in
    IMPLIES:=> => ==> <=> \implies \iff \Rightarrow \Leftrightarrow \Longrightarrow \therefore
    LOGIC:and ∧ && \land \wedge | LOGIC:or ∨ \lor \vee | HEDGE:± ± ∓ +/- \pm \mp
    FRAC:frac \frac \dfrac \tfrac \cfrac | FRAC:binomial \binom \dbinom \tbinom
    INFIX:binomial \choose | INFIX:frac \over | BOXED:boxed \boxed \fbox
    ACCENT:bar \bar \overline | ACCENT:hat \hat \widehat | ACCENT:tilde \tilde \widetilde
    BIG:sum Σ \sum \Sigma | BIG:prod Π \prod \Pi | INTEGRAL:integral ∫ \int
    COMMAND:oo ∞ \infty | COMMAND:√ √ | COMMAND:cbrt ∛ | COMMAND:d ∂ \partial | COMMAND:l \ell
    COMMAND:emptyset ∅ \emptyset \varnothing | BUILTIN:pi %pi | BUILTIN:e %e
"""
_SYMBOLS = {
    spelling: tuple(entry.split()[0].split(":", 1))
    for entry in re.split(r" \| |\n", _SPELLINGS.strip())
    for spelling in entry.split()[1:]
}
_SYMBOLS |= {letter: ("COMMAND", word) for letter, word in GREEK.items() if letter not in "ΣΠ"}
_SYMBOLS |= dict.fromkeys(("|", r"\vert", r"\mid"), ("BAR", "|"))
_SYMBOLS |= {r"\lvert": ("OPEN", "|"), r"\left|": ("OPEN", "|"), "\n": ("NEWLINE", "\n")}
_SYMBOLS |= {r"\rvert": ("CLOSE", "|"), r"\right|": ("CLOSE", "|")}

_MODULES = "numpy|np|math|sympy|sym|sp|scipy|stats|special|sps|mpmath|mp"
_FONTS = "text(?:rm|bf|it|tt)?|math(?:rm|bf|it|sf|cal|bb|scr)|mathbbm|operatorname|mbox|boldsymbol"
_D = r"(?:d|∂|\\partial\s*|\\(?:mathrm|text|operatorname)(?:\{d\}|\s+d))"
_ORDER = r"(?:\^\{?\d\}?)?"
_LETTER = rf"\s*(?:\\[A-Za-z]+|(?:{'|'.join(GREEK.values())}|lam|eps|[A-Za-zα-ω])(?![A-Za-z]))"
_LETTER += r"(?:_\{\w+\}|_\w+)?"
_PATTERN = re.compile(
    rf"""(?P<COMMON>[)^/]|\((?![\dt])|\+(?!/)|\*(?!\*)|-(?!>))  # Tried first, only for speed.
    |(?P<SPACE>[ \t\r]+|\\[,;: ]|\\q?quad\b)
    |(?P<NUMBER>(?:\d+(?:(?:\.(?!\.)|\{{[,.]\}})\d*)?|(?<!\.)\.\d+)
        (?:[eE][+-]?\d+(?!\.\d))?(?:\ ?\\?%(?![a-z]))?)
    |(?P<DERIVATIVE>{_D}{_ORDER}\s*/\s*(?P<round>\()?{_D}(?P<by>{_LETTER}){_ORDER}(?(round)\))
        |\\[dt]?frac\{{\s*{_D}{_ORDER}\s*\}}\{{\s*{_D}(?P<under>{_LETTER}){_ORDER}\s*\}})
    |(?P<BUILTIN>(?:(?:{_MODULES})\.)+(?:norm\.)?[A-Za-z][A-Za-z0-9]*|norm\.[a-z]+)
    |(?P<WORD>[A-Za-z](?:[ -]bar\b(?!\()|[A-Za-z]*))
    |(?P<METHOD>\.(?:sum|prod|mean|max|min|var|std)\(\)|\.size\b)
    |(?P<KEYWORD>,\s*(?:ddof\s*=|loc\s*=(?=[^=]*scale)|scale\s*=(?![^=]*loc)))
    |(?P<ROW>\\\\\[\d+(?:\.\d+)?(?:pt|mm|em|ex)\])
    |(?P<SKIP>[$`"∎□▒]|\\(?:qed|blacksquare|square)\b|,\s*dtype\s*=\s*[\w.]+
        |\((?:to\ )?\d+\ ?(?:s\.?f|d\.?p|sig\.?\ ?figs?)\.?\)
        |\\[()\[\]!]|'(?=(?:diff|sum|product|integrate|limit)\()
        |\\(?:left|right)\.|\\(?:left|right|middle|[bB]igg?[lrm]?|displaystyle|textstyle|limits
        |nolimits|nonumber|rm|bf)(?![A-Za-z])(?<!\\left(?=\|))(?<!\\right(?=\|)))
    |(?P<FONT>\\(?:{_FONTS})\*?\s*(?:\{{(?P<inside>[^{{}}]*)\}}|(?![A-Za-z])))
    |(?P<BEGIN>\\begin\{{(?:array\}}\{{[^{{}}]*|[A-Za-z*]+)\}})
    |(?P<END>\\end\{{[A-Za-z*]+\}})
    |(?P<SYMBOL>\\(?:left|right)\||\\[A-Za-z]+|\\.|\.\.\.+|<=>|==>|\+/-|%pi\b|%e\b|\*\*|&&|->|<>
        |=[>~<]|[<>=:~]=|(?<=\s)!=|!=(?=\S)|\.[*/^]|.|\n)""",
    re.VERBOSE,
)


def check_length(typed: str) -> None:
    if len(typed) > limits.CHARACTERS:
        message = f"An answer may have at most {limits.CHARACTERS:,} characters. Shorten it."
        raise InputError("too_long", message, (limits.CHARACTERS, limits.CHARACTERS + 1))


@lru_cache(maxsize=64)
def scan(typed: str) -> Tokens:
    check_length(typed)
    tokens: list[Token] = []
    if typed.isascii():
        _scan(typed, 0, len(typed), tokens, 0)
        return tuple(tokens)
    text, origin = simplified(typed)
    try:
        _scan(text, 0, len(text), tokens, 0)
    except InputError as error:
        start, end = error.span or (0, 1)
        raise InputError(error.note, error.message, (origin[start], origin[end - 1] + 1)) from None
    return tuple(t._replace(start=origin[t.start], end=origin[t.end - 1] + 1) for t in tokens)


def _scan(text: str, start: int, end: int, tokens: list[Token], gap: int) -> int:
    """Append the tokens of a stretch of text, and return the width of the space after them."""
    for match in _PATTERN.finditer(text, start, end):
        kind, spelling = str(match.lastgroup), match.group()
        if kind in ("COMMON", "SYMBOL"):
            kind, spelling = _SYMBOLS.get(spelling) or _other_symbol(spelling)
        elif kind == "SPACE":
            gap += 2 if spelling == "\t" else 1 if spelling[0] == "\\" else len(spelling)
            continue
        elif kind == "NUMBER":
            spelling = spelling if len(spelling) == 1 else _number(spelling, match.span())
        elif kind == "SKIP":
            continue
        elif kind == "FONT":
            if match["inside"]:
                gap = _scan(text, *match.span("inside"), tokens, gap)
            continue
        elif kind == "DERIVATIVE":
            order = re.search(r"\^\{?(\d)", spelling)
            tokens.append(Token(kind, order[1] if order else "1", *match.span(), gap))
            tokens.append(Token("OPEN", "{", *match.span()))
            _scan(text, *match.span("by" if match["by"] else "under"), tokens, 0)
            kind, spelling, gap = "CLOSE", "}", 0
        elif kind != "WORD" or not spelling.isalpha():
            kind, spelling = _trimmed(kind, spelling)
        tokens.append(Token(kind, spelling, match.start(), match.end(), gap))
        gap = 0
        if len(tokens) > limits.TOKENS:
            message = f"An answer may have at most {limits.TOKENS:,} symbols. Shorten it."
            raise InputError("too_long", message, match.span())
    return gap


def _other_symbol(spelling: str) -> tuple[str, str]:
    if spelling.startswith("..."):
        return "DOTS", "..."
    if spelling[0] == "\\" and spelling[1:].isalpha():
        return "COMMAND", spelling[1:]
    return "UNKNOWN", spelling


def _trimmed(kind: str, spelling: str) -> tuple[str, str]:
    if kind == "WORD":  # As in "x bar".
        return kind, spelling[0] + spelling[2:]
    if kind == "ROW":
        return kind, "\\\\"
    if kind == "KEYWORD":
        return "COMMA", ","
    if kind == "BUILTIN":
        return kind, re.sub(rf"^(?:(?:{_MODULES})\.)+", "", spelling)
    if kind == "METHOD":
        return kind, spelling.strip(".()")
    return kind, re.split("[{}]", spelling)[1].rstrip("*")


def _number(spelling: str, span: Span) -> str:
    digits = re.sub(r"\{.\}", ".", spelling).replace("\\", "").replace(" ", "").lower()
    exponent = digits.rstrip("%").partition("e")[2]
    if len(digits) > limits.DIGITS or abs(int(exponent or 0)) > limits.DIGITS:
        message = f"This number is too large or too long: the limit is {limits.DIGITS:,} digits."
        raise InputError("too_large", message, span)
    # The point of "7." is a full stop or NumPy's habit, and makes no decimal of it.
    return digits.removesuffix(".")

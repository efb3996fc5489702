"""Tokens to the grammar's terminals, with every word looked up among the declared names."""

import re

from grader.errors import InputError
from grader.maths.functions import FUNCTIONS
from grader.maths.notation.brackets import braced, group_end, split, type_at
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.shorthand import script_end
from grader.maths.notation.vocabulary import (
    ACCENTS,
    ALIASES,
    BUILTINS,
    CONSTANTS,
    GREEK_NAMES,
    builtin,
    name_parts,
    vocabulary_of,
)
from grader.maths.scope import Scope

_KEYWORDS = {
    **{word: word.upper() for word in ("if", "then", "else", "for")},
    "and": "LOGIC",
    "or": "LOGIC",
    "in": "RELATION",
}
_BIG_WORDS = {"sum": "sum", "prod": "prod", "product": "prod", "max": "max", "min": "min"}
_NEED_A_BRACKET = GREEK_NAMES | {"B", "C", "I", "N", "S", "Beta"}
_LETTERS = ("WORD", "COMMAND")
_OPERANDS = ("NUMBER", "CLOSE", "NAME", "CONSTANT")
_SUBSCRIPT_WORD = re.compile("|".join([*ACCENTS, *sorted(GREEK_NAMES, reverse=True), "."]))


class Lexer:
    """`inferring` keeps an undeclared `x_A` or `xbar` whole, for finding a reference's names."""

    def __init__(self, tokens: Tokens, scope: Scope, inferring: bool = False) -> None:
        self.tokens = list(tokens)
        self.names = vocabulary_of(scope)
        self.scope = scope
        self.inferring = inferring
        self.at = 0
        self.out: list[Token] = []
        self.open_integrals = 0
        self.seen_limit = False

    def run(self) -> list[Token]:
        tokens, out = self.tokens, self.out
        while self.at < len(tokens):
            token = tokens[self.at]
            self.at += 1
            kind = token.type
            if kind == "WORD":
                self._word(token)
            elif kind == "COMMAND":
                self._name(token)
            elif kind == "BUILTIN":
                self._prefixed(token)
            elif kind == "ACCENT":
                self._accent(token)
            elif kind == "AMP":
                out.append(token.becoming("LOGIC", "and"))
            elif self.seen_limit and kind in ("PLUS", "MINUS", "POWER", "PRIME"):
                self._perhaps_a_side(token)
            else:
                self.open_integrals += kind == "INTEGRAL"
                out.append(token)
        return out

    def _next(self, ahead: int = 0) -> str:
        return type_at(self.tokens, self.at + ahead)

    def _word(self, token: Token) -> None:
        word = token.text
        if len(word) == 1:
            return self._name(token)
        pieces = self.names.pieces(word)
        if word in _KEYWORDS and not (pieces[0].known and pieces[-1].known and not token.gap):
            return self.out.append(token.becoming(_KEYWORDS[word], word))
        if word == "minf":
            self.out += [token.becoming("MINUS", "-"), token.becoming("CONSTANT", "oo")]
        elif len(pieces) == 1 or (self.inferring and word.endswith(ACCENTS)):
            self._name(token)
        elif len(word) == 3 and word[1] == "C" and not pieces[1].known:
            letters = (braced([token.becoming("WORD", letter)], token) for letter in word[::2])
            self.tokens[self.at : self.at] = [part for group in letters for part in group]
            self.out.append(token.becoming("FRAC", "binomial"))
        elif self._next() == "NUMBER" and builtin(word + self.tokens[self.at].text):
            self._name(token)
        else:
            self.tokens[self.at : self.at] = [
                Token(
                    "COMMAND",
                    text,
                    token.start + start,
                    token.start + end,
                    0 if start else token.gap,
                )
                for text, start, end, _ in pieces
            ]
        return None

    def _name(self, token: Token) -> None:
        """One name, function or constant, with any subscript that belongs to it."""
        word, names = token.text, self.names
        if self.open_integrals and word == "d" and self._is_differential():
            self.open_integrals -= 1
            return self.out.append(token.becoming("DIFFERENTIAL", word))
        if self._next() in ("SUB", "OPEN", "NUMBER", "POWER", *_LETTERS) and self._compound(token):
            return None
        declared = names.exact(word)
        function = None if declared and self._next() != "OPEN" else self._function(token, declared)
        if function:
            return self._emit_function(token, function)
        if declared is None and self._is_probability_operator(word):
            raise unknown_name(word, token.span, self.scope)
        is_a_name = word != "e" and (
            names.declared(word) or (word == "E" and self._next() == "OPEN")
        )
        if declared is None and word in CONSTANTS and not is_a_name:
            return self.out.append(token.becoming("CONSTANT", CONSTANTS[word]))
        if declared is None and (member := self.scope.families and names.family_suffix(word)):
            return self._emit_member(token, *member)
        name = declared or names.declared(word)
        if name in self.scope.functions:
            return self._emit_unknown_function(token, str(name))
        if declared is None and self._is_times_sign(token):
            return self.out.append(token.becoming("TIMES", "*"))
        return self.out.append(token.becoming("NAME", declared or ALIASES.get(word, word)))

    def _compound(self, token: Token) -> bool:
        """Take `x_A`, `x_{A}`, `x[A]`, `D(S)`, `pi1`, `x_i` or `log2` as one thing, if it is."""
        if self._next() == "POWER":
            self._subscript_first(token)
        following, base = self.tokens[self.at], token.text
        if following.gap and following.type != "SUB":
            return False
        family = self.names.family(base) if self.scope.families else None
        if following.type == "SUB":
            return not self._is_upper_limit() and self._subscript(token, family)
        if following.type == "NUMBER" and self._glued_digits(token, family):
            return True
        if following.type != "POWER" and base.lower() in self.names.subscripted:
            end = group_end(self.tokens, self.at)
            name = self.names.declared(base, self._plain(self.at, end) or "?")
            # Before a round bracket, a declared name or a built-in spelt exactly comes first.
            by_case = name and name_parts(name)[0] != base
            ordinary = self.names.exact(base) or (by_case and base in BUILTINS)
            if name and (following.text == "[" or not ordinary):
                return self._emit_through(token, name, end)
        if following.text == "[" and self.inferring and not self._function(token, None):
            index = self.tokens[self.at + 1].text
            if self._next(2) == "CLOSE" or index in ("i", "j"):
                return self._subscript_at(token, self.at, None)
        if family and following.type == "OPEN":
            single = following.text == "(" and self._next(2) == "CLOSE"
            if following.text == "[" or (single and family not in self.scope.scalars):
                self.out += [token.becoming("NAME", family), following.becoming("SUB", "[")]
                return True
        return False

    def _is_upper_limit(self) -> bool:
        """In `\\sum^n_{i=1}` the subscript is the sum's, not n's."""
        return [token.type for token in self.out[-2:]] in (["BIG", "POWER"], ["INTEGRAL", "POWER"])

    def _subscript_first(self, token: Token) -> None:
        """TeX lets `x^2_i` stand for `x_i^2`."""
        middle = script_end(self.tokens, self.at + 1)
        takes_one = self.names.family(token.text) or token.text.lower() in self.names.subscripted
        if (
            type_at(self.tokens, middle) == "SUB"
            and takes_one
            and self.tokens[middle - 1].type not in _LETTERS
        ):
            end = script_end(self.tokens, middle + 1)
            self.tokens[self.at : end] = self.tokens[middle:end] + self.tokens[self.at : middle]

    def _glued_digits(self, token: Token, family: str | None) -> bool:
        digits = self.tokens[self.at]
        word = token.text + digits.text
        if word == "log1" and self._next(1) == "WORD" and self.tokens[self.at + 1].text == "p":
            word, self.at = "log1p", self.at + 1
        if (function := builtin(word)) and self._next(1) in ("OPEN", *_LETTERS):
            self.at += 1
            self._emit_function(token, function)
            return True
        if self.names.declared(token.text, digits.text) and not self._is_upper_limit():
            return self._subscript_at(token, self.at, family)
        in_script = type_at(self.out, len(self.out) - 1) in ("POWER", "SUB")
        indicator = digits.text == "1" and self._opens_condition(self.at + 1)
        if in_script or indicator or builtin(token.text):
            return False
        if family or self.inferring or token.text == "pi":
            return self._subscript_at(token, self.at, family)
        if token.text.lower() in self.names.subscripted or self.names.declared(token.text):
            message = f"Write {token.text}^{digits.text} for a power, or {token.text}*{digits.text}"
            raise InputError("glued_number", message + " for a product.", (token.start, digits.end))
        return False

    def _opens_condition(self, index: int) -> bool:
        index += type_at(self.tokens, index) == "SUB"
        return any(t.type == "RELATION" for t in self.tokens[index : group_end(self.tokens, index)])

    def _subscript(self, token: Token, family: str | None) -> bool:
        if self._next(1) not in (*_LETTERS, "NUMBER", "OPEN") or self.tokens[self.at + 1].gap:
            if token.text == "lambda":  # Python's way round its own keyword.
                del self.tokens[self.at]
            return False
        if token.text == "Phi" and self.tokens[self.at + 1].text == "inv":
            self.at += 2
            self._emit_function(token, "Phiinv")
            return True
        return self._subscript_at(token, self.at + 1, family)

    def _subscript_at(self, token: Token, start: int, family: str | None) -> bool:
        base, script = token.text, self.tokens[start]
        if script.type == "WORD" and not (self.inferring and len(script.text) > 2):
            self._cut_subscript(base, start)
        end = group_end(self.tokens, start)
        plain = self._plain(start, end)
        if name := plain and self.names.declared(base, plain):
            return self._emit_through(token, name, end)
        if family and plain == "bar":
            self.at = end
            self._emit_member(token, family, plain)
        elif family:
            self.at = start
            self.out += [token.becoming("NAME", family), script.becoming("SUB", "_")]
        elif builtin(base) and (base not in _NEED_A_BRACKET or self._function(token, None) == "I"):
            return False
        else:
            self._emit_through(token, f"{ALIASES.get(base, base)}_{plain or '?'}", end)
        return True

    def _cut_subscript(self, base: str, index: int) -> None:
        """In `x_iy_i` or `x_Blog`, the subscript is only the start of the word."""
        script = self.tokens[index]
        word = script.text
        fits = (n for n in range(len(word), 0, -1) if self.names.declared(base, word[:n]))
        length = next(fits, 0)
        if not length and (self.names.family(base) or builtin(base) or self.inferring):
            length = len(_SUBSCRIPT_WORD.findall(word)[0])
            length = 2 if self.inferring and word.isupper() else length
        if 0 < length < len(word):
            self.tokens[index : index + 1] = [
                script._replace(text=word[:length], end=script.start + length),
                Token("WORD", word[length:], script.start + length, script.end),
            ]

    def _plain(self, start: int, end: int) -> str:
        """The text of a subscript, if it is only letters and digits."""
        inside = self.tokens[start + 1 : end - 1] or self.tokens[start:end]
        plain = all(part.type in (*_LETTERS, "NUMBER") for part in inside)
        return "".join(part.text for part in inside) if plain else ""

    def _emit_through(self, token: Token, name: str, end: int) -> bool:
        last = max(self.tokens[end - 1].end, token.end)
        whole = Token("NAME", name, token.start, last, token.gap)
        self.at = end
        if name in self.scope.functions:
            self._emit_unknown_function(whole, name)
        else:
            self.out.append(whole)
        return True

    def _emit_member(self, token: Token, family: str, suffix: str) -> None:
        name = Token("NAME", family, token.start, token.end)
        if suffix == "bar":
            self.out += [token.becoming("FUNCTION", "mean"), *braced([name], token)]
            self._skip_sample_size()
        else:
            self.out += [name._replace(gap=token.gap), name.becoming("SUB", "_")]
            self.out.append(name.becoming("NAME", suffix))

    def _skip_sample_size(self) -> None:
        if self._next() == "SUB":
            end = group_end(self.tokens, self.at + 1)
            if self._plain(self.at + 1, end) in self.scope.sizes:
                self.at = end

    def _accent(self, token: Token) -> None:
        end = group_end(self.tokens, self.at)
        inside = self._plain(self.at, end)
        if name := inside and self.names.declared(inside, token.text):
            self._emit_through(token, name, end)
        elif token.text == "bar" and (family := self.names.family(inside)):
            self.at = end
            self._emit_member(token, family, "bar")
        elif token.text == "bar" and not inside:
            self.out.append(token.becoming("FUNCTION", "mean"))
        else:
            self._emit_through(token, f"{inside}_{token.text}", end)

    def _prefixed(self, token: Token) -> None:
        if token.text in CONSTANTS:
            self.out.append(token.becoming("CONSTANT", CONSTANTS[token.text]))
        elif function := builtin(f"np.{token.text}") or builtin(token.text):
            self._emit_function(token, function)
        else:
            raise unknown_name(token.text, token.span, self.scope)

    def _function(self, token: Token, declared: str | None) -> str | None:
        """The built-in that a word names here, if any."""
        word = token.text
        function = builtin(word)
        if function is None or (word not in BUILTINS and self.names.declared(word)):
            return None
        if word not in _NEED_A_BRACKET and not declared:
            return function
        after = self._after_modifiers()
        if word == "I" and not declared:
            return function if self._opens_condition(self.at) or self._is_interval() else None
        if type_at(self.tokens, after) != "OPEN" or declared in self.scope.functions:
            return None
        inside = self.tokens[after + 1 : group_end(self.tokens, after) - 1]
        if len(split(inside, ("COMMA",))) > 1:
            return function
        if word == "S":  # SymPy's S(1)/2.
            return function if not declared and [t.type for t in inside] == ["NUMBER"] else None
        if word == "phi":  # The normal density to some and its CDF to others, unless inverted.
            return function if not declared and after > self.at else None
        is_letter = word in ("B", "C", "beta") or (self.inferring and token.type == "COMMAND")
        return None if declared or (is_letter and word not in ("Gamma", "Phi", "psi")) else function

    def _is_interval(self) -> bool:
        script = self.tokens[self.at + 1 : group_end(self.tokens, self.at + 1)]
        return self._next() == "SUB" and any(token.type == "COMMA" for token in script)

    def _after_modifiers(self) -> int:
        index = self.at
        while type_at(self.tokens, index) in ("SUB", "POWER"):
            index = script_end(self.tokens, index + 1)
        return index

    def _emit_function(self, token: Token, function: str) -> None:
        lower = function.lower()
        scripted = self._next() in ("SUB", "POWER")
        after = self._after_modifiers()
        bracket = type_at(self.tokens, after) == "OPEN" and self.tokens[after].text in "([{"
        self.seen_limit |= lower in ("lim", "limit")
        degree = function == "sqrt" and bracket and self.tokens[after].text == "["
        radicand = type_at(self.tokens, group_end(self.tokens, after)) if degree else ""
        if radicand in ("OPEN", "NUMBER", *_LETTERS):
            kind = "FUNCTION" if radicand == "OPEN" else "BARE"
            self.out += [token.becoming(kind, "root"), token.becoming("SUB", "_")]
        elif lower in _BIG_WORDS and (scripted or not bracket or self._is_spaced_operand(after)):
            self.out.append(token.becoming("BIG", _BIG_WORDS[lower]))
        elif lower == "lim" and scripted:
            self.out.append(token.becoming("BIG", "limit"))
        elif lower == "int" and scripted:
            self.open_integrals += 1
            self.out.append(token.becoming("INTEGRAL", "integral"))
        elif function in ("I", "indicator") and self._next() == "SUB":
            self.out.append(token.becoming("NUMBER", "1"))
        elif bracket:
            self.out.append(token.becoming("FUNCTION", function))
        elif function in FUNCTIONS or function == "√":
            self.out.append(token.becoming("BARE", function))
        else:
            message = f"{token.text} needs its argument in brackets: {token.text}(...)."
            raise InputError("missing_bracket", message, token.span)

    def _is_spaced_operand(self, index: int) -> bool:
        """`sum (x_i - a)^2`, with the space, is the operator rather than a call."""
        end = group_end(self.tokens, index)
        one = len(split(self.tokens[index + 1 : end - 1], ("COMMA",))) == 1
        return one and self.tokens[index].gap > 0 and type_at(self.tokens, end) == "POWER"

    def _emit_unknown_function(self, token: Token, name: str) -> None:
        while self._next() == "PRIME":
            name, self.at = name + "'", self.at + 1
        if type_at(self.tokens, self._after_modifiers()) != "OPEN":
            message = f"{name} is a function. Give it an argument: {name}(...)."
            raise InputError("missing_bracket", message, token.span)
        self.out.append(token.becoming("APPLY", name))

    def _is_differential(self) -> bool:
        if self._next() not in _LETTERS:
            return False
        return not self.tokens[self.at].gap or not self.names.exact("d")

    def _is_times_sign(self, token: Token) -> bool:
        """The letter in `6 x 0.4`, where no x is declared."""
        if token.text != "x" or self.inferring or self.names.declared("x") or not self.out:
            return False
        before = self.out[-1].type in _OPERANDS and type_at(self.out, len(self.out) - 2) != "POWER"
        return before and self._next() == "NUMBER"

    def _is_probability_operator(self, word: str) -> bool:
        """`P(0)` and `E[X]` are not products, though a phone may well turn p(1-p) into P(1-p)."""
        if word not in ("P", "E") or self._next() != "OPEN" or self.inferring:
            return False
        inside = self.tokens[self.at + 1 : group_end(self.tokens, self.at) - 1]
        is_sum = len(split(inside, ("PLUS", "MINUS"))) > 1 and len(split(inside, ("RELATION",))) < 2
        return word == "E" or not is_sum

    def _perhaps_a_side(self, token: Token) -> None:
        """The side of a limit: `0+`, `0^-`, `0^{+}`, `'+'`."""
        ahead = "".join(part.text for part in self.tokens[self.at - 1 : self.at + 4])
        if side := re.match(r"(\^\{([+-])\}|\^?([+-])|'([+-])')[)}]", ahead):
            self.at += len(side[1]) - 1
            if self.out and self.out[-1].type == "COMMA":
                self.out.pop()
            self.out.append(token.becoming("SIDE", side[2] or side[3] or side[4]))
        else:
            self.out.append(token)


def unknown_name(name: str, span: tuple[int, int] | None, scope: Scope) -> InputError:
    allowed = ", ".join(scope.allowed())
    mend = f"You may use: {allowed}." if allowed else "This answer is a number, with no names."
    return InputError("unknown_name", f"Unknown name {name.removesuffix('_?')}. {mend}", span)

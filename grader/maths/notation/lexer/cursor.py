"""The lexer's place in the tokens, and the terminals that it has made so far."""

from grader.maths.notation.brackets import group_end, type_at
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.shorthand import script_end
from grader.maths.notation.vocabulary import (
    vocabulary_of,
)
from grader.maths.scope import Scope

LETTERS = ("WORD", "COMMAND")


class Cursor:
    def __init__(self, tokens: Tokens, scope: Scope, inferring: bool) -> None:
        self.tokens = list(tokens)
        self.names = vocabulary_of(scope)
        self.scope = scope
        self.inferring = inferring
        self.at = 0
        self.out: list[Token] = []
        self.open_integrals = 0
        self.seen_limit = False

    def peek(self, ahead: int = 0) -> str:
        return type_at(self.tokens, self.at + ahead)

    def plain_text(self, start: int, end: int) -> str:
        """The text of a subscript, if it is only letters and digits."""
        inside = self.tokens[start + 1 : end - 1] or self.tokens[start:end]
        plain = all(part.type in (*LETTERS, "NUMBER") for part in inside)
        return "".join(part.text for part in inside) if plain else ""

    def opens_condition(self, index: int) -> bool:
        index += type_at(self.tokens, index) == "SUB"
        return any(t.type == "RELATION" for t in self.tokens[index : group_end(self.tokens, index)])

    def after_scripts(self) -> int:
        index = self.at
        while type_at(self.tokens, index) in ("SUB", "POWER"):
            index = script_end(self.tokens, index + 1)
        return index

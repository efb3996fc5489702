"""Cases written in words: `1/a for 0 < x < a, 0 otherwise`, `p^x, x = 0, 1, ...`."""

from grader.maths import tree
from grader.maths.notation.brackets import between, split, top_level, type_at
from grader.maths.notation.parser import parse, parse_condition
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.shorthand import OTHERWISE
from grader.maths.scope import Scope
from grader.maths.tree import Node

_WORDS = ("for", "if", "when", "whenever", "all")


def without_proviso(tokens: Tokens, scope: Scope) -> tuple[Tokens, tuple[Node, ...]]:
    """The first formula, and the rest of the piecewise definition that follows it, if any."""
    if not any(map(_is_sign, tokens)) or tokens[0].text == "if":
        return tokens, ()
    cuts = [index for index, _ in top_level(tokens) if _ends_clause(tokens, index)]
    first, *clauses = between(tokens, cuts)
    clauses = [clause[clause[0].text == "and" :] for clause in clauses if clause]
    if not first or not clauses or not all(clauses) or not _signs(clauses[0]):
        return tokens, ()
    if _lists_values(clauses):
        return first, ()
    if len(clauses) == 1 and "=" in _signs(clauses[0]):
        return tokens, ()
    if any(token.text == "else" for clause in clauses for _, token in top_level(clause[1:-1])):
        return tokens, ()  # Python's `a if c else b`, which the grammar reads.
    return _cases(first, clauses, scope) or (tokens, ())


def _cases(
    first: Tokens, clauses: list[Tokens], scope: Scope
) -> tuple[Tokens, tuple[Node, ...]] | None:
    """Values and conditions must take turns. Two conditions in a row both apply."""
    parts: list[Node] = []
    for clause in clauses:
        value = [token for token in clause if token.text not in OTHERWISE]
        wants_condition = len(parts) % 2 == 0
        if _signs(clause):
            earlier = [] if wants_condition else [parts.pop()]
            parts.append(tree.joined("and", *earlier, parse_condition(clause, scope)))
        elif bool(value) == wants_condition:
            return None
        else:
            parts += [parse(value, scope)] if value else []
            parts += [tree.TRUE] * (len(value) < len(clause))
    return (first, tuple(parts)) if len(parts) % 2 else None


def _signs(clause: Tokens) -> list[str]:
    return [token.text for _, token in top_level(clause) if _is_sign(token)]


def _is_sign(token: Token) -> bool:
    return token.type == "RELATION" or (token.text == "in" and token.gap > 0)


def _ends_clause(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.type == "NEWLINE":
        return any(other.text in _WORDS or other.type == "COMMA" for other in tokens[:index][-12:])
    if token.type == "COMMA":
        between_digits = type_at(tokens, index - 1) == type_at(tokens, index + 1) == "NUMBER"
        return not between_digits or tokens[index + 1].gap > 0
    return token.type == "SEMICOLON" or token.text in _WORDS


def _lists_values(clauses: list[Tokens]) -> bool:
    """`x = 0, 1, ..., n` and `x ∈ {0, 1}` only restate the support."""
    opening, *rest = clauses
    if len(opening) < 3 or any(map(_signs, rest)) or any(c[-1].text in OTHERWISE for c in rest):
        return False
    listed = bool(rest) or len(split(opening, ("COMMA",))) > 1
    return (opening[1].text, listed) == ("=", True) or opening[1].text + opening[2].text == "in{"

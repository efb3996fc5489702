"""Names numbered from 1, such as `pi_1` to `pi_4`, can be summed as if they were a sample."""

from collections import Counter
from functools import lru_cache

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation.parser import parse, parse_piece
from grader.maths.notation.scanner import Tokens
from grader.maths.notation.vocabulary import name_parts
from grader.maths.scope import Scope, Symbol
from grader.maths.tree import Node

_SIZE = "size_0"


def parse_numbered(tokens: Tokens, scope: Scope) -> Node:
    try:
        return parse_piece(tokens, scope)
    except InputError as error:
        members = _numbered(scope)
        if not members:
            raise
        others = (symbol for symbol in scope.symbols if symbol.name not in members)
        family = Symbol(name_parts(members[0])[0], size=_SIZE)
        try:
            node = parse(tokens, Scope().extended(*others, family, Symbol(_SIZE, "count")))
            return _spelt_out(tree.substitute(node, {_SIZE: tree.number(len(members))}), members)
        except InputError:
            raise error from None


@lru_cache(maxsize=64)
def _numbered(scope: Scope) -> tuple[str, ...]:
    """The names of the scope's one numbered run, in order, if it has exactly one."""
    names = {name_parts(name): name for name in scope.scalars}
    runs = Counter(base for base, subscript in names if subscript.isdigit())
    if len(runs) != 1 or scope.families:
        return ()
    ((base, size),) = runs.items()
    members = tuple(names.get((base, str(number)), "") for number in range(1, size + 1))
    return members if all(members) and base not in scope.scalars else ()


def _spelt_out(node: Node, members: tuple[str, ...]) -> Node:
    op, args, label = node
    if op == "member":
        return tree.name(members[_position(args[0], len(members)) - 1])
    if op != "sum":
        return Node(
            op, tuple(_spelt_out(arg, members) for arg in args), "" if op == "div" else label
        )
    if any(part.op == "sum" for part in tree.walk(args[0])):
        raise InputError("too_deep", "")
    first, last = (_position(end, len(members)) for end in args[1:])
    terms = (tree.substitute(args[0], {label: tree.number(n)}) for n in range(first, last + 1))
    return tree.add(*[_spelt_out(term, members) for term in terms] or [tree.ZERO])


def _position(node: Node, size: int) -> int:
    if node.op != "number" or not node.label.isdigit() or not 0 < int(node.label) <= size:
        raise InputError("bad_subscript", "")
    return int(node.label)

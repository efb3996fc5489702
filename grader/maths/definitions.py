"""Functions that the table defines in terms of others, written out."""

from functools import cache

from grader.maths.functions import FUNCTIONS
from grader.maths.notation.parser import parse
from grader.maths.scope import Scope
from grader.maths.tree import Node, call, substitute

_ARGUMENTS = Scope.of({"x": "real", "y": "real"})


@cache
def definition_of(function: str) -> Node:
    return parse(FUNCTIONS[function].definition, _ARGUMENTS)


def written_out(node: Node) -> Node:
    """One call replaced by its definition. `max(a, b, c)` is `max(max(a, b), c)`."""
    *earlier, last = node.args
    args = (call(node.label, *earlier), last) if len(earlier) > 1 else node.args
    return substitute(definition_of(node.label), dict(zip("xy", args, strict=False)))

"""The names that a bare reference uses, for comparisons made outside any exercise."""

from collections.abc import Iterable

from grader.errors import InputError
from grader.maths import tree
from grader.maths.functions import FUNCTIONS
from grader.maths.notation.brackets import group_end, top_level, type_at
from grader.maths.notation.lexer import lexed
from grader.maths.notation.scanner import Token, Tokens
from grader.maths.notation.shorthand import expanded
from grader.maths.notation.vocabulary import name_parts, vocabulary_of
from grader.maths.scope import DOMAINS, Scope, Symbol
from grader.maths.tree import Node

_REDUCERS = {"sum", "Sum", "summation", "prod", "product", "Product", "max", "min", "median"}
_REDUCERS |= {"mean", "average", "avg", "bar", "len", "np.var", "np.std"}
_PLAIN_TYPES = {"NUMBER", "PLUS", "MINUS", "TIMES", "OVER", "POWER", "CLOSE", "COMMA", "BANG"}
_PLAIN_WORDS = {"(", "pi", "e", *(name for name in FUNCTIONS if name not in _REDUCERS)}
_FUNCTION_LETTERS = ("f", "g", "h", "F", "G", "H", "M", "L", "phi", "varphi")
_POSITIVE_FUNCTIONS = ("F", "G", "M", "L")
_INDICES = ("i", "j", "k", "l", "m", "n", "?")
_NOT_NAMES = ("array", "matrix", "Matrix", "set", "FiniteSet", "emptyset")


def terminals_of(tokens: Tokens, scope: Scope) -> list[Token]:
    kept = [token for token in tokens if token.text not in _NOT_NAMES]
    return lexed(expanded(kept), scope, inferring=True)


def is_plain(tokens: Tokens, declared: Scope) -> bool:
    """Whether it holds only declared names and ordinary functions, so that nothing is inferred."""
    known = declared.scalars
    return all(t.type in _PLAIN_TYPES or t.text in known or t.text in _PLAIN_WORDS for t in tokens)


def inferred_scope(tokens: Tokens, declared: Scope) -> Scope:
    """`x` in `sum(x_i)` or `xbar` is a sample, `f` in `f(x)` a function, and the rest are real."""
    terminals = terminals_of(tokens, declared)
    uses: dict[str, list[int]] = {}
    for index, token in enumerate(terminals):
        if token.type == "NAME":
            uses.setdefault(token.text, []).append(index)
    names = vocabulary_of(declared)
    families = _families(terminals, uses, declared)
    symbols = dict(declared.scalars | declared.functions)
    for name, places in uses.items():
        if name_parts(name.replace("?", "0"))[0] in families:
            continue
        if name not in symbols and not names.exact(name):
            if _is_function(name, places, terminals):
                domain = "positive" if name in _POSITIVE_FUNCTIONS else "real"
                symbols[name] = Symbol(name, domain, function=True)
            else:
                symbols[name] = Symbol(name)
    if not families:
        return declared.with_symbols(symbols.values())
    size = "N" if "N" in symbols and "n" not in symbols else "n"
    symbols[size] = Symbol(size, "count")
    samples = []
    for family in families:
        twins = [
            symbols.pop(name)
            for name in (family, f"{family}_i")
            if name in symbols and name != size
        ]
        samples.append(Symbol(family, twins[0].domain if twins else "real", size=size))
        zeroth = tree.zeroth_name(family)
        symbols.setdefault(zeroth, Symbol(zeroth, samples[-1].domain))
    return declared.with_symbols([*symbols.values(), *samples])


def _families(terminals: Tokens, uses: dict[str, list[int]], declared: Scope) -> list[str]:
    reducers = [
        index
        for index, token in enumerate(terminals)
        if token.type in ("BIG", "DOTS", "METHOD")
        or (token.type == "FUNCTION" and token.text in _REDUCERS)
    ]
    families = {}
    for name in uses:
        base, subscript = name_parts(name) if not name.endswith("_?") else (name[:-2], "?")
        averaged = subscript == "bar" and name not in declared.scalars
        if averaged or (reducers and subscript in _INDICES):
            families[base] = True
    for index in reducers:
        inside = terminals[index + 2 : group_end(terminals, index + 1) - 1]
        if terminals[index].type == "FUNCTION" and all(
            t.type != "COMMA" for _, t in top_level(inside)
        ):
            letters = [token.text for token in inside if token.type == "NAME"]
            if not any(name_parts(letter)[0] in families and "_" in letter for letter in letters):
                data = [letter for letter in letters if letter in ("x", "y", "z", "X", "Y", "Z")]
                families |= dict.fromkeys(data or letters[:1], True)
    return list(families)


def _is_function(name: str, places: list[int], terminals: Tokens) -> bool:
    arguments = []
    for place in places:
        start = place + 1
        while type_at(terminals, start) == "PRIME":
            start += 1
        if (
            type_at(terminals, start) != "OPEN"
            or terminals[start].text != "("
            or terminals[start].gap
        ):
            return False
        arguments.append(terminals[start + 1 : group_end(terminals, start) - 1])
    simple = any(
        len(inside) == 1 or any(t.type == "COMMA" for _, t in top_level(inside))
        for inside in arguments
    )
    return name in _FUNCTION_LETTERS or simple


def fitted_scope(scope: Scope, declared: Scope, nodes: Iterable[Node]) -> Scope:
    """Drop the letters that were only ever bound, and make whatever counts terms a whole number."""
    used: set[str] = set()
    counting: set[str] = set()
    for node in nodes:
        used |= tree.free_names(node) | _zeroth_members(node)
        for part in tree.walk(node):
            ends = (
                part.args[1:]
                if part.op in tree.BIG_OPERATORS
                else part.args * (part.op == "member")
            )
            counting = counting.union(*map(tree.free_names, ends))
    symbols = []
    for symbol in scope.symbols:
        if symbol.name in counting and not DOMAINS[symbol.domain].integer and not symbol.size:
            symbol = symbol._replace(
                domain="natural" if symbol.domain == "nonnegative" else "count"
            )
        if (
            symbol.size
            or symbol.name in used
            or symbol.name in (*declared.scalars, *declared.functions, *scope.sizes)
        ):
            symbols.append(symbol)
    return scope.with_symbols(symbols)


def _zeroth_members(node: Node) -> set[str]:
    """Those that a sum may reach, as in `sum(a_i, i, 0, n)` and `sum(x_i - x_{i-1})`."""
    return {
        tree.zeroth_name(member.label)
        for big in tree.walk(node)
        if big.op in tree.BIG_OPERATORS
        for member in tree.walk(big)
        if member.op == "member" and (big.args[1] == tree.ZERO or member.args[0].op == "add")
    }


def with_names_of(tokens: Tokens, scope: Scope) -> Scope:
    """The scope, with every further single letter in these tokens as a real number."""
    try:
        terminals = terminals_of(tokens, scope)
    except InputError:
        return scope
    names = vocabulary_of(scope)
    letters = {t.text for t in terminals if t.type == "NAME" and not names.declared(t.text)}
    return scope.extended(*(Symbol(letter) for letter in sorted(letters) if "_" not in letter))

"""Builds the tree as the grammar recognises each rule, and refuses what has two readings."""

from typing import Any, NamedTuple

from lark import Transformer

from grader.errors import InputError
from grader.maths import tree
from grader.maths.notation import forms
from grader.maths.notation.scanner import Token
from grader.maths.printing import plain
from grader.maths.tree import Node, located

_ENCLOSURES = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_SIMPLE = ("NAME", "NUMBER", "CONSTANT")
_BIG_WORDS = ("sum", "Sum", "prod", "product", "Product", "summation")


class Phrase(NamedTuple):
    node: Node
    first: Token
    ending: str = ""
    """How it ends, where that changes what a following factor means."""


Scripts = tuple[Node | None, Node | None]
Parts = list[Any]


class Builder(Transformer[Any, Phrase]):
    def number(self, parts: Parts) -> Phrase:
        return Phrase(Node("number", (), parts[0].text), parts[0], "number")

    def name(self, parts: Parts) -> Phrase:
        return Phrase(Node("name", (), _label(parts[0])), parts[0])

    def constant(self, parts: Parts) -> Phrase:
        return Phrase(Node("constant", (), parts[0].text), parts[0])

    def dots(self, parts: Parts) -> Phrase:
        return Phrase(Node("dots", (), _label(parts[0])), parts[0])

    def plus(self, parts: Parts) -> Phrase:
        left, _, right = parts
        return Phrase(tree.add(left.node, right.node), left.first)

    def minus(self, parts: Parts) -> Phrase:
        left, _, right = parts
        return Phrase(tree.sub(left.node, right.node), left.first)

    def signed(self, parts: Parts) -> Phrase:
        sign, operand = parts
        node = tree.neg(operand.node) if sign.type == "MINUS" else operand.node
        return Phrase(node, sign, operand.ending)

    def times(self, parts: Parts) -> Phrase:
        left, _, right = parts
        return Phrase(tree.mul(left.node, right.node), left.first, right.ending)

    def over(self, parts: Parts) -> Phrase:
        left, _, right = parts
        ending = "denominator " + right.ending
        return Phrase(tree.div(left.node, right.node), left.first, ending)

    def beside(self, parts: Parts) -> Phrase:
        left, right = parts
        start = right.first
        is_big = start.type in ("BIG", "INTEGRAL") or start.text in _BIG_WORDS
        if left.ending == "interval" and start.text == "(":  # The argument of 1_{[0, a]}(x).
            *factors, interval = left.node.args if left.node.op == "mul" else [left.node]
            inside = Node("indicator", (forms.compared(right.node, "in", interval),))
            return Phrase(tree.mul(*factors, inside), left.first)
        if left.ending.endswith("number") and start.type == "NUMBER":
            message = "Two numbers stand side by side. Put an operator between them, or join them."
            raise InputError("adjacent_numbers", message, start.span)
        if left.ending.startswith("denominator") and not start.gap and not is_big:
            top, bottom = left.node.args
            inside = tree.div(top, tree.mul(bottom, right.node))
            raise _two_readings("ambiguous_division", inside, left.node, right)
        if left.ending.endswith(("argument", "root")) and _could_continue(start, left.ending):
            longer = _with_longer_argument(left.node, right.node)
            if start.gap or start.type == "OPEN" or left.ending.endswith("root"):
                raise _two_readings("ambiguous_argument", longer, left.node, right)
            return Phrase(longer, left.first, left.ending)
        return Phrase(tree.mul(left.node, right.node), left.first, right.ending)

    def raised(self, parts: Parts) -> Phrase:
        base, sign, exponent = parts
        if exponent.ending == "long body":
            message = "It is unclear where this exponent ends. Put it in brackets."
            raise InputError("ambiguous_exponent", message, sign.span)
        return Phrase(tree.power(base.node, exponent.node), base.first)

    def factorial(self, parts: Parts) -> Phrase:
        operand, bang = parts
        if operand.ending == "!" and not bang.gap:
            return Phrase(tree.call("factorial2", *operand.node.args), operand.first)
        return Phrase(tree.call("factorial", operand.node), operand.first, "!")

    def method(self, parts: Parts) -> Phrase:
        operand, method = parts
        function = {"var": "np.var", "std": "np.std", "size": "len"}.get(method.text, method.text)
        return Phrase(forms.applied(located(function, method.span), (operand.node,)), operand.first)

    def group(self, parts: Parts) -> Phrase:
        opener = parts[0]
        if len(parts) == 3:
            node = parts[1].node
        else:
            items = tuple(part.node for part in parts[1:-1:2])
            node = Node("list", items, located(opener.text + parts[-1].text, parts[2].span))
        if opener.text in _ENCLOSURES:
            node = tree.call(_ENCLOSURES[opener.text], node)
        return Phrase(node, opener, "round" if parts[1].first.text == "(" else "")

    def fraction(self, parts: Parts) -> Phrase:
        head, top, bottom = parts
        if head.text == "binomial":
            return Phrase(tree.call("binomial", top.node, bottom.node), head)
        return Phrase(tree.div(top.node, bottom.node), head)

    def member(self, parts: Parts) -> Phrase:
        family, mark, index = parts
        node = Node("member", (index.node,), _label(family))
        if mark.text == "_" and (index.first.text == "(" or index.ending == "round"):
            node = Node("form", (node,), located("order statistic", family.span))
        return Phrase(node, family)

    def indicator(self, parts: Parts) -> Phrase:
        one, mark, condition = parts
        if one.text == "1" and condition.node.op == "list":
            return Phrase(condition.node, one, "interval")
        if one.text != "1" or condition.node.op not in tree.CONDITIONS:
            message = "A number takes no subscript. For an indicator write 1_{x > 0}."
            raise InputError("bad_subscript", message, mark.span)
        return Phrase(Node("indicator", (condition.node,)), one)

    def call(self, parts: Parts) -> Phrase:
        head, scripts, group = parts
        args = group.node.args if group.node.op == "list" else (group.node,)
        return Phrase(forms.called(head, args, *scripts), head)

    def bare_call(self, parts: Parts) -> Phrase:
        head, scripts, argument = parts
        ending = ""
        if argument.first.type in _SIMPLE and head.text not in ("sqrt", "root"):
            ending = "root" if head.text in ("√", "cbrt") else "argument"
        return Phrase(forms.called(head, (argument.node,), *scripts), head, ending)

    def big(self, parts: Parts) -> Phrase:
        head, scripts, body = parts
        long = body.node.op in ("mul", "div") and body.first.type != "OPEN"
        node = forms.scripted(_label(head), body.node, *scripts)
        return Phrase(node, head, "long body" if long else "")

    def integral(self, parts: Parts) -> Phrase:
        head, scripts, *body, _, variable = parts
        if scripts == (tree.name("R"), None):
            scripts = tree.neg(tree.INFINITY), tree.INFINITY
        if (scripts[0] is None) != (scripts[1] is None):
            raise InputError("bad_limits", "Give the integral both of its limits.", head.span)
        integrand = body[0].node if body else tree.ONE
        return Phrase(Node("integral", (integrand, *filter(None, scripts)), _label(variable)), head)

    def derivative(self, parts: Parts) -> Phrase:
        head, variable, body = parts
        order = tree.number(int(head.text))
        node = forms.applied(located("diff", head.span), (body.node, variable.node, order))
        return Phrase(node, head)

    def comparison(self, parts: Parts) -> Phrase:
        links = [
            forms.compared(left.node, _label(sign), right.node)
            for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False)
        ]
        return Phrase(tree.joined("and", *links), parts[0].first)

    def logic(self, parts: Parts) -> Phrase:
        alternatives = [[parts[0].node]]
        for word, operand in zip(parts[1::2], parts[2::2], strict=True):
            if parts[0].node.op not in tree.CONDITIONS or operand.node.op not in tree.CONDITIONS:
                raise hedging(word)
            if word.text == "or":
                alternatives.append([])
            alternatives[-1].append(operand.node)
        node = tree.joined("or", *(tree.joined("and", *group) for group in alternatives))
        return Phrase(node, parts[0].first)

    def if_else(self, parts: Parts) -> Phrase:
        value, _, condition, _, other = parts
        node = Node("piecewise", (value.node, condition.node, other.node, tree.TRUE))
        return Phrase(node, value.first)

    def if_then_else(self, parts: Parts) -> Phrase:
        word, condition, _, value, _, other = parts
        return self.if_else([value, word, condition, word, other])._replace(first=word)

    def generator(self, parts: Parts) -> Phrase:
        body, word, loop = parts
        return Phrase(Node("generator", (body.node, loop.node), _label(word)), body.first)

    def sided(self, parts: Parts) -> Phrase:
        return Phrase(Node("side", (parts[0].node,), _label(parts[1])), parts[0].first)

    def no_scripts(self, parts: Parts) -> Scripts:
        return None, None

    def lower_script(self, parts: Parts) -> Scripts:
        return parts[1].node, None

    def upper_script(self, parts: Parts) -> Scripts:
        return None, parts[1].node

    def both_scripts(self, parts: Parts) -> Scripts:
        return parts[1].node, parts[3].node

    def swapped_scripts(self, parts: Parts) -> Scripts:
        return parts[3].node, parts[1].node


def hedging(word: Token) -> InputError:
    return InputError("hedging", f"Give one answer, with no '{word.text}' in it.", word.span)


def _label(token: Token) -> str:
    return located(token.text, (token.start, token.end))


def _could_continue(start: Token, ending: str) -> bool:
    """Whether this factor might belong to the argument of `ln 2x` or `√2x`."""
    if ending.endswith("root"):
        return start.type in _SIMPLE and not start.gap
    return start.type in _SIMPLE or (start.text == "(" and not start.gap)


def _with_longer_argument(node: Node, factor: Node) -> Node:
    """Move a factor into the argument of the bracketless call that a product ends with."""
    if node.op in ("call", "form"):
        return node._replace(args=(tree.mul(node.args[0], factor), *node.args[1:]))
    position = 0 if node.op == "pow" else len(node.args) - 1
    args = list(node.args)
    args[position] = _with_longer_argument(args[position], factor)
    return node._replace(args=tuple(args))


def _two_readings(note: str, inside: Node, left: Node, right: Phrase) -> InputError:
    outside = tree.mul(left, right.node)
    message = f"This could mean {plain(inside)} or {plain(outside)}. Type the one that you mean."
    return InputError(note, message, right.first.span)

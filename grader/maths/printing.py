"""A tree as plain text that has one reading and parses back to the same tree."""

from grader.maths.tree import BIG_OPERATORS, ONE, ZERO, Node

SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)
BINDING = {"add": SUM, "neg": SIGNED, "mul": PRODUCT, "div": PRODUCT, "pow": POWER}
_WORDS = {"integral": "integrate", "derivative": "diff"}


def plain(node: Node) -> str:
    op, args, label = node
    if not args:
        return "True" if op == "constant" and label == "true" else str(label)
    if op == "add":
        text = _tight(args[0], SIGNED)
        for term in args[1:]:
            negative = term.op == "neg"
            text += (
                f" - {_tight(term.args[0], PRODUCT)}" if negative else f" + {_tight(term, SIGNED)}"
            )
        return text
    if op == "neg":
        return "-" + _tight(args[0], PRODUCT)
    if op == "mul":
        return "*".join(_tight(factor, POWER) for factor in args)
    if op == "div" and label:
        return f"mean({label})"
    if op == "div":
        top = _tight(args[0], PRODUCT if args[0].op == "mul" else POWER)
        return f"{top}/{_tight(args[1], POWER)}"
    if op == "pow":
        return f"{_tight(args[0], ATOM)}^{_tight(args[1], ATOM)}"
    if op == "member":
        index = plain(args[0])
        return f"{label}_{index}" if len(index) == 1 else f"{label}[{index}]"
    if op == "relation":
        return f"{plain(args[0])} {label} {plain(args[1])}"
    if op in ("and", "or"):
        return f" {op} ".join(f"({plain(a)})" if a.op in ("and", "or") else plain(a) for a in args)
    return _as_call(node)


def _as_call(node: Node) -> str:
    op, args, label = node
    shown = [plain(arg) for arg in args]
    if op == "piecewise":
        cases = (f"({a}, {b})" for a, b in zip(shown[::2], shown[1::2], strict=True))
        return f"Piecewise({', '.join(cases)})"
    if op == "limit":
        side = "" if args[2] == ZERO else "+" if args[2] == ONE else "-"
        return f"limit({shown[0]}, {label}, {shown[1]}{side})"
    if op in BIG_OPERATORS or op in _WORDS:
        over = ", ".join([label, *shown[1:]])
        over = f"({over})" if op in ("max", "min", "median") else over
        return f"{_WORDS.get(op, op)}({shown[0]}{', ' if label else ''}{over if label else ''})"
    if op == "call" and label == "Phiinv":
        label = "Phi^-1"
    head = label.split()[0] if op in ("call", "apply", "form") else op.replace("list", "")
    return f"{head}({', '.join(shown)})"


def _tight(node: Node, least: int) -> str:
    return plain(node) if node.label or BINDING.get(node.op, ATOM) >= least else f"({plain(node)})"

"""One module for each kind of answer: its options, how it is read and how it is judged."""

from importlib import import_module

from grader.kinds.base import Kind

# A kind's name in a spec, and where its class is. Each is imported when it is first needed.
KINDS = {
    "expr": "formula.Formula",
    "num": "formula.Number",
    "int": "formula.Integer",
    "vec": "arrays.Vector",
    "mat": "arrays.Matrix",
    "set": "sets.Set",
    "y/n": "choices.YesNo",
    "one": "choices.One",
    "several": "choices.Several",
    "dist": "distribution.Distribution",
    "system": "system.System",
    "condition": "condition.Condition",
    "chain": "chain.Chain",
    "witness": "witness.Witness",
    "order": "order.Order",
    "rules": "rules.Rules",
    "essay": "essay.Essay",
    "code": "code.Function",
    "tests": "code.Suite",
}


def kind_class(name: str) -> type[Kind]:
    module, _, attribute = KINDS[name].rpartition(".")
    found: type[Kind] = getattr(import_module(f"{__name__}.{module}"), attribute)
    return found

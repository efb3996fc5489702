"""Students' objects, inside the sandbox: made plain, or kept there for a proxy to work on."""

import builtins
import copy
import importlib
import operator
import pickle
import random
from collections.abc import Iterator, Mapping, MappingView, Sequence, Set
from typing import Any

from grader.sandbox.wire import Handle

EXTENDED = (dict, list, tuple, set, str, int, float)
_BUILT_IN = dict(vars(builtins))


class Kept(list[object]):
    """The objects that the grader holds handles to."""

    def __init__(self) -> None:
        self._handles: dict[int, Handle] = {}

    def handle(self, value: object) -> Handle:
        if id(value) not in self._handles:
            self._handles[id(value)] = Handle(len(self), _kind(value))
            self.append(value)
        return self._handles[id(value)]


def _kind(value: object) -> str:
    if isinstance(value, type) and issubclass(value, BaseException):
        return "exception"
    return next((base.__name__ for base in EXTENDED if isinstance(value, base)), "")


def as_plain(value: Any) -> object:
    """The plain value behind a named tuple, a pandas Series, a SymPy number and the like."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, tuple):
        return tuple(value)
    if isinstance(value, int):
        return int(value)
    if hasattr(type(value), "__array__"):
        import numpy as np

        array = np.asarray(value)
        return array if array.dtype.kind in "biufcU" else array.tolist()
    if isinstance(value, Set):
        return set(value)
    if isinstance(value, Sequence | Iterator | MappingView):
        return list(value)  # type: ignore[arg-type]
    if hasattr(type(value), "__float__"):
        return float(value)
    raise TypeError(f"Expected numbers, text, lists or arrays, but got a {type(value).__name__}.")


def operation(name: str) -> Any:
    """One of those below, a built-in function such as `len`, or an operator such as `add`."""
    return _OPERATIONS.get(name) or _BUILT_IN.get(name) or getattr(operator, f"__{name}__")


def _call(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any], copies: list[Any]) -> Any:
    """The result, and the new content of each copied argument that the call has changed."""
    before = [_fingerprint(each) for each in copies]
    result = function(*args, **kwargs)
    changed = {n: _content(c) for n, c in enumerate(copies) if _fingerprint(c) != before[n]}
    return result, changed


def _content(value: Any) -> object:
    if isinstance(value, random.Random):
        return value.getstate()
    return value.bit_generator.state if hasattr(value, "bit_generator") else value


def _fingerprint(value: object) -> object:
    try:
        return hash(pickle.dumps(value))
    except Exception:  # It holds the student's own objects, so take it as changed.
        return object()


def _set_random_states(python: Any, numpy: Any) -> None:
    random.setstate(python)
    if numpy:
        importlib.import_module("numpy.random").set_state(numpy)


def _exception_class(kind: type) -> tuple[str, str, list[type]]:
    bases = [base for base in kind.__bases__ if issubclass(base, BaseException)]
    return kind.__module__, kind.__name__, bases


def _plain(value: object) -> tuple[object, ...]:
    try:
        return () if isinstance(value, Iterator) else (as_plain(value),)
    except TypeError:
        return ()


_OPERATIONS: dict[str, Any] = {
    "call": _call,
    "construct": lambda function, args, kwargs: function(*args, **kwargs),
    "deepcopy": copy.deepcopy,
    "module": importlib.import_module,
    "plain": _plain,
    "exception": lambda error: (type(error), error.args, str(error)),
    "exception_class": _exception_class,
    "set_random_states": _set_random_states,
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager: manager.__exit__(None, None, None),
}

"""Loads a reference solver and calls it with exact parameters and SymPy symbols."""

import inspect
import keyword
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

import sympy as sp

from grader.errors import SpecError
from grader.maths.scope import Scope
from grader.maths.sympy_bridge import sympy_symbol

_NUMBER = re.compile(r"-?\d+(\.\d+|/[1-9]\d*)?")


def exact(value: Any) -> Any:
    """0.4 and "1/3" become SymPy's Rationals, in lists too."""
    if isinstance(value, list):
        return list(map(exact, value))
    if isinstance(value, dict):
        return {key: exact(item) for key, item in value.items()}
    is_number = type(value) in (int, float) or (isinstance(value, str) and _NUMBER.fullmatch(value))
    return sp.Rational(str(value)) if is_number else value


def symbol_arguments(scope: Scope) -> dict[str, Any]:
    """By the names that a solver asks for: `lam` for lambda, and `n_j` for a family beside `n`."""
    arguments = {}
    for symbol in scope.symbols:
        name = (
            "lam" if symbol.name == "lambda" else symbol.name + "_" * keyword.iskeyword(symbol.name)
        )
        shares_letter = symbol.size and symbol.name in scope.scalars
        arguments[f"{name}_j" if shares_letter else name] = sympy_symbol(symbol)
    return arguments


class Solver:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise SpecError("this solver is missing", path)
        self.path = path
        self.module = ModuleType(f"reference.{path.stem}")
        self.module.__file__ = str(path)
        self.imported: set[str] = set()
        """Files that it imported, apart from Python's and installed packages'."""
        sys.modules[self.module.__name__] = self.module
        with self.running():
            # From source, because bytecode is cached by the second and can be stale.
            exec(compile(path.read_bytes(), path, "exec"), vars(self.module))

    def call(self, function: str, arguments: Mapping[str, Any]) -> Any:
        """Call one of its functions with those arguments that its signature asks for."""
        target = getattr(self.module, function, None)
        if not callable(target):
            raise SpecError(f"it defines no function {function}", self.path)
        wanted = inspect.signature(target).parameters.values()
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted):
            arguments = {p.name: arguments[p.name] for p in wanted if p.name in arguments}
        with self.running():
            return target(**arguments)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Lets it import its neighbours, and turns whatever it raises into a `SpecError`."""
        before, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
        sys.path.append(str(self.path.parent))
        sys.dont_write_bytecode = True
        try:
            with redirect_stdout(sys.stderr):
                yield
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            line = (lines or [getattr(error, "lineno", 0)])[-1] or 0
            raise SpecError(f"{type(error).__name__}: {error}", self.path, line) from error
        finally:
            sys.path.remove(str(self.path.parent))
            sys.dont_write_bytecode = writes_bytecode
            self._forget(set(sys.modules) - before)

    def _forget(self, modules: set[str]) -> None:
        """The course's own modules are imported afresh, since two courses may share a name."""
        installed = (sys.prefix, sys.base_prefix, str(Path(__file__).parents[1]))
        for name in modules:
            file = getattr(sys.modules[name], "__file__", None)
            if file and not file.startswith(installed) and "site-packages" not in file:
                self.imported.add(file)
                del sys.modules[name]

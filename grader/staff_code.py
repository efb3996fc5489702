"""Running the Python files in a course's reference/ folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType


def empty_module(path: Path) -> ModuleType:
    """It is registered, since a dataclass looks its own module up."""
    module = sys.modules[f"reference.{path.stem}"] = ModuleType(f"reference.{path.stem}")
    module.__file__ = str(path)
    return module


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Its files are forgotten afterwards, since two courses may each have one of some name."""
    before, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # It is cached by the second, and can be stale.
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = writes_bytecode
        for name, file in files_imported_since(before).items():
            if Path(file).is_relative_to(folder):
                del sys.modules[name]


def files_imported_since(before: set[str]) -> dict[str, str]:
    """By module name. `before` is the names that `sys.modules` had."""
    files = (
        (name, getattr(sys.modules[name], "__file__", "")) for name in set(sys.modules) - before
    )
    return {name: file for name, file in files if file}

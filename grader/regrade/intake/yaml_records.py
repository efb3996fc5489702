"""A large YAML mapping, as Ruby writes it, read one top-level entry at a time.

Only YAML's syntax is used. Each scalar stays text, so 0123 keeps its zero and a Ruby tag is inert.
"""

import base64
import io
import math
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, NamedTuple

import yaml
from yaml import Node

from grader.storage import as_text

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_BLOCK = 2**20
_UNINDENTED = re.compile(r"\n(?=[^ \n])")
_KEY = re.compile(r"""["']?(\w[^:\n]*?)["']?:(?:\s|$)""")
_MARKER = re.compile(r"(?:\.\.\.|---)(?: +!\S+)? *(?=\n|$)|[%#].*")
_ANCHOR = re.compile(r"&(?<=[ ]&)(\w+)")
_ALIAS = re.compile(r"\*(?<=[:-] \*)(\w+)$", re.MULTILINE)
_NULLS = ("", "~", "null", "Null", "NULL")


class Entry(NamedTuple):
    key: str
    """Empty for text that no key opens."""
    line: int
    source: str

    @property
    def stands_alone(self) -> bool:
        """Whether it is certain to have no anchor and no alias."""
        return not (_ANCHOR.search(self.source) or _ALIAS.search(self.source))


def entries(file: IO[bytes]) -> Iterator[Entry]:
    """Real exports have a stray `...` between entries, which ends the document for a parser."""
    reader = io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace")
    key, start, line, held = "", 1, 1, list[str]()
    for piece in _pieces(iter(partial(reader.read, _BLOCK), "")):
        if marker := _MARKER.match(piece):
            piece = piece[marker.end() :]
        elif opening := _KEY.match(piece):
            if (source := "".join(held)).strip():
                yield Entry(key, start, source)
            key, start, held = opening[1], line, []
        held.append(f"{piece}\n")
        line += piece.count("\n") + 1
    if (source := "".join(held)).strip():
        yield Entry(key, start, source)


def _pieces(blocks: Iterable[str]) -> Iterator[str]:
    """Each unindented line, with the indented ones below it."""
    rest = ""
    for block in blocks:
        *whole, rest = _UNINDENTED.split(rest + block)
        yield from whole
    yield rest


def composed(source: str) -> Node | None:
    root: Node | None = yaml.compose(source, _LOADER)
    return root


class Anchors:
    """Keeps the entries that a later one may refer to."""

    def __init__(self) -> None:
        self._needs: dict[str, tuple[Entry, ...]] = {}

    def composed(self, entry: Entry) -> Node | None:
        cited = (self._needs.get(name, ()) for name in _ALIAS.findall(entry.source))
        earlier = sorted({other for needs in cited for other in needs}, key=lambda e: e.line)
        root = composed("".join(each.source for each in (*earlier, entry)))
        if earlier and isinstance(root, yaml.MappingNode):
            del root.value[:-1]
        self._needs |= dict.fromkeys(_ANCHOR.findall(entry.source), (*earlier, entry))
        return root


def fields(node: Node | None) -> dict[str, Node]:
    """Ruby writes its symbols with a colon in front."""
    if not isinstance(node, yaml.MappingNode):
        return {}
    return {str(key.value).lstrip(":"): value for key, value in node.value}


def items(node: Node | None) -> list[Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else []


def text(node: Node | None) -> str:
    if not isinstance(node, yaml.ScalarNode) or (node.value in _NULLS and not node.style):
        return ""
    value: str = as_text(base64.b64decode(node.value)) if "binary" in node.tag else node.value
    return value.strip()


def number(node: Node | None) -> float | None:
    try:
        value = float(text(node))
    except ValueError:
        return None
    return value if math.isfinite(value) else None

"""Reads a spec, so that every mistake in it can be named by file, line and field."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from grader.errors import SpecError

Checked = TypeVar("Checked")
Place = Sequence[str | int]


class _Loader(yaml.SafeLoader):
    """YAML as authors mean it: `no` and `=` are text, and a repeated key is a mistake."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} appears twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:value", lambda _, node: node.value)
_Loader.add_constructor(
    "tag:yaml.org,2002:bool",
    lambda _, node: {"true": True, "false": False}.get(node.value.lower(), node.value),
)


class SpecFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            loader = _Loader(path.read_bytes())
            self._root = loader.get_single_node()
            self.data = loader.construct_document(self._root) if self._root else {}
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 0
            raise SpecError(f"not valid YAML: {error.problem}", path, line) from None
        except (yaml.YAMLError, ValueError) as error:
            raise SpecError(f"not valid YAML in UTF-8: {error}", path) from None

    def checked(self, shape: type[Checked], data: Any, place: Place = ()) -> Checked:
        try:
            return TypeAdapter(shape).validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            unknown = first["type"] in ("extra_forbidden", "unexpected_keyword_argument")
            problem = "unknown field" if unknown else first["msg"].removeprefix("Value error, ")
            raise self.error(problem, (*place, *first["loc"])) from None

    def error(self, problem: str, place: Place = ()) -> SpecError:
        node, line = self._root, 1
        for step in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == step:
                        node, line = value, key.start_mark.line + 1
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[int(step)]
                line = node.start_mark.line + 1
        return SpecError(problem, self.path, line, ".".join(map(str, place)))

"""A spec and its solver, compiled into a key."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from itertools import product
from math import prod
from pathlib import Path
from random import Random
from typing import Any

import sympy as sp

from grader.course.key import Assignment, Exercise, Json, Part
from grader.course.solved import as_option, as_text, filled_formula, filled_prose
from grader.course.solver import Solver, exact, symbol_arguments
from grader.course.spec import AssignmentSpec, ExerciseSpec, PartSpec, Symbols
from grader.course.spec_file import Place, SpecFile
from grader.errors import InputError, SpecError
from grader.kinds import kind_class
from grader.kinds.base import CodeKind, Setting, TypedKind
from grader.maths.draws import ROWS
from grader.maths.latex import latex
from grader.maths.probes import probes_of
from grader.maths.scope import Scope, Symbol
from grader.maths.sympy_bridge import Untranslatable
from grader.solving.answers import Solved

_MOST_SETTINGS = 100_000


def compile_assignment(path: Path) -> Assignment:
    file = SpecFile(path)
    spec = file.checked(AssignmentSpec, file.data)
    for position, exercise in enumerate(spec.exercises):
        if not (path.parents[1] / f"{exercise}.yaml").is_file():
            raise file.error(f"there is no exercises/{exercise}.yaml", ("exercises", position))
    return Assignment(path.stem, **spec.model_dump(exclude={"schema_version"}))


class ExerciseCompiler:
    """A fault in the spec raises `SpecError`. A fault of the solver's stays with its parts."""

    def __init__(self, path: Path, variant: int = 0) -> None:
        self.id, self.variant = path.stem, variant
        self.file = SpecFile(path)
        self.spec = self.file.checked(ExerciseSpec, self.file.data)
        self.solver_path = path.parents[1] / "reference" / f"{self.id.replace('-', '_')}.py"
        self.settings = self._drawn_settings()
        if not 0 <= variant <= len(self.settings):
            raise self.file.error(f"there is no variant {variant}", ("draw",))
        self.params = {**self.spec.params, **(self.settings[variant - 1] if variant else {})}
        self.scopes = {name: self._scope(name, part) for name, part in self.spec.parts.items()}
        self.solver: Solver | None = None
        self.solved: dict[str, Any] = {}
        self.fault = ""

    def compile(self) -> Exercise:
        try:
            self._solve()
        except SpecError as error:
            self.fault = str(error)
        diagram = self.spec.diagram
        return Exercise(
            self.id,
            self.spec.title,
            self._filled(filled_prose, self.spec.statement, ("statement",), public=True),
            [self._part(name, part) for name, part in self.spec.parts.items()],
            self.params,
            self.variant,
            len(self.settings),
            None if self.fault else self._diagram(),
            diagram_is_secret=bool(diagram and diagram.matrix in self.spec.parts),
        )

    def arguments(self) -> dict[str, Any]:
        """All that a solver may ask for: its exact parameters and every part's symbols."""
        symbols: dict[str, Any] = {}
        for scope in self.scopes.values():
            symbols = symbol_arguments(scope) | symbols
        return symbols | symbol_arguments(self._declared(self.spec.symbols)) | exact(self.params)

    def _solve(self) -> None:
        if not any(kind_class(part.kind).solved for part in self.spec.parts.values()):
            return
        self.solver = Solver(self.solver_path)
        solved = self.solver.call("solve", self.arguments())
        if not isinstance(solved, dict):
            raise SpecError(
                "solve must return a dict with an answer for each part", self.solver_path
            )
        self.solved = solved
        for name, value in solved.items():
            if callable(value) and not isinstance(value, sp.Basic):
                solved[name] = value(
                    *(solved[p] for p in self.spec.parts[name].follow_through.earlier)
                )

    def _drawn_settings(self) -> list[Json]:
        draw = self.spec.draw
        if isinstance(draw, dict):
            if not 0 < prod(map(len, draw.values())) <= _MOST_SETTINGS:
                raise self.file.error(f"give from 1 to {_MOST_SETTINGS:,} combinations", ("draw",))
            draw = [
                dict(zip(draw, chosen, strict=True)) for chosen in product(*draw.values()) if chosen
            ]
        for name in {name for setting in draw for name in setting} - self.spec.params.keys():
            raise self.file.error("this is not among the params", ("draw", name))
        random = Random(self.id).random  # Only random() is the same in every Python version.
        return sorted(draw, key=lambda _: random())[: self.spec.variants]

    def _declared(self, symbols: Symbols) -> Scope:
        declared = []
        for name, spec in symbols.items():
            name = name.partition("_")[0] if spec.size else name
            domain = "count" if spec.runs_to else spec.domain
            function = spec.function or bool(spec.examples)
            declared.append(
                Symbol(name, domain, spec.size, spec.runs_to, function, (*spec.examples,))
            )
        return Scope(tuple(declared))

    def _scope(self, name: str, part: PartSpec) -> Scope:
        place = ("parts", name, "constraints") if part.constraints else ("constraints",)
        scope = self._declared(self.spec.symbols | part.symbols)
        for size in set(scope.sizes) - {s.name for s in scope.symbols if s.domain == "count"}:
            raise self.file.error(f"{size} counts members, so declare it as count", ("symbols",))
        texts = (*self.spec.constraints, *part.constraints)
        scope = scope.extended(constraints=[self._filled(filled_formula, t, place) for t in texts])
        try:
            usable = len(list(probes_of(scope).rows(0, ROWS)))
        except InputError as error:
            raise self.file.error(error.message, place) from None
        if usable < ROWS // 4:
            problem = "few values satisfy these; write each with a bare name on its left"
            raise self.file.error(problem, place)
        return scope

    def _filled(
        self,
        fill: Callable[[str, Mapping[str, Any]], str],
        text: str,
        place: Place,
        public: bool = False,
    ) -> str:
        """What students read before answering may not name an answer."""
        solved = {
            k: v.value if isinstance(v, Solved) else v
            for k, v in getattr(self, "solved", {}).items()
        }
        shown = {k: v for k, v in solved.items() if not (public and k in self.spec.parts)}
        try:
            return fill(text, {**shown, **self.params})
        except (KeyError, Untranslatable, sp.SympifyError) as error:
            if getattr(self, "fault", ""):
                return text
            known = isinstance(error, KeyError) and error.args[0] in solved
            problem = "this would show an answer" if known else "no parameter or solver value fits"
            raise self.file.error(f"{problem}: {error}", place) from None

    def _part(self, name: str, spec: PartSpec) -> Part:
        place, scope = ("parts", name), self.scopes[name]
        value = self.solved.get(name)
        options = dict(spec.model_extra or {})
        options |= as_option(dict(value.options)) if isinstance(value, Solved) else {}
        kind = self.file.checked(kind_class(spec.kind), options, place)
        part = Part(
            f"{self.id}.{name}",
            spec.kind,
            asdict(kind),
            spec.points,
            self._filled(filled_prose, spec.ask, (*place, "ask"), public=True),
            [symbol._asdict() for symbol in scope.symbols],
            list(scope.constraints),
        )
        if kind.solved and (self.fault or value is None):
            missing = SpecError("solve gives no answer for this part", self.solver_path, 0, name)
            return replace(part, fault=self.fault or str(missing))
        try:
            value = value.value if isinstance(value, Solved) else value
            answer = as_text(value) if kind.solved else kind.own_answer()
            prose = partial(self._filled, filled_prose, place=place, public=True)
            if isinstance(kind, CodeKind):
                answer = kind.model_answer(self.solver_path.parent, self.id, name)
            setting = Setting(scope, self.solver_path.parent, self.params, prose)
            kind = replace(kind, **kind.derived_options(answer, setting))
            if kind.solved and isinstance(kind, TypedKind):
                kind.read(answer, scope)
        except (InputError, Untranslatable, sp.SympifyError) as error:
            problem = f"its answer cannot be read as {spec.kind}: {error}"
            return replace(part, fault=str(SpecError(problem, self.solver_path, 0, name)))
        except (ValueError, OSError) as error:
            raise self.file.error(str(error), place) from None
        return replace(
            part,
            options=asdict(kind),
            answer=answer,
            solution=self._filled(filled_prose, spec.solution, (*place, "solution")),
            **{
                field: self._listed(spec, field, place)
                for field in ("alternatives", "mistakes", "samples")
            },
        )

    def _listed(self, spec: PartSpec, field: str, place: Place) -> Any:
        entries = spec.model_dump()[field]
        for position, entry in enumerate(entries):
            for key in entry.keys() & {"answer", "hint", "feedback"}:
                fill, where = (
                    filled_formula if key == "answer" else filled_prose,
                    (*place, field, position, key),
                )
                entry[key] = self._filled(fill, entry[key], where, public=key != "answer")
        return entries

    def _diagram(self) -> Json | None:
        if self.spec.diagram is None:
            return None
        values = {**self.solved, **exact(self.params)}
        try:
            states = list(map(str, values[self.spec.diagram.states]))
            matrix = sp.Matrix(values[self.spec.diagram.matrix])
        except KeyError as error:
            raise self.file.error(
                f"no parameter or solver value fits: {error}", ("diagram",)
            ) from None
        edges = [
            [states[row], states[column], as_text(chance, latex)]
            for (row, column), chance in sorted(matrix.todok().items())
        ]
        return {"states": states, "edges": edges}

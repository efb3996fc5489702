"""The grader's end of a conversation between staff's tests and a student's modules."""

import builtins
import io
import random
import sys
import types
from collections.abc import Callable
from typing import Any, NoReturn
from unittest.mock import NonCallableMock

from grader.sandbox.isolation import library_folders
from grader.sandbox.limits import Interrupted, Stopped, Unavailable
from grader.sandbox.process import Peer, Process, Raised
from grader.sandbox.proxy import Proxy, Remote, remote_of
from grader.sandbox.wire import Handle

_REAL_INPUT = input
# Not any module's: raising unittest's or pytest's own exceptions would steer the test run.
_SHARED_EXCEPTIONS = ("builtins", "decimal", "json", "numpy", "statistics")
_MOST_EXCEPTION_CLASSES = 200


class Bridge(Peer):
    def __init__(self, start: Callable[[Peer], Process]) -> None:
        self._start = start
        self._process: Process | None = None
        self._proxies: dict[int, Proxy] = {}
        self._mirrors: dict[tuple[str, str], type[BaseException]] = {}
        self._callbacks: list[Callable[..., Any]] = [self._input]
        self._libraries = tuple(library_folders())
        self._random_states = _random_states()
        self._loading = False
        self.collecting = True
        """Whether the tests are still being imported and looked over."""
        self.failure: Stopped | Unavailable | None = None
        """Why the current test cannot pass, whatever it goes on to assert."""

    def next_test(self) -> None:
        """Give the code a new allowance of time, and a new process if it has lost its last."""
        self.collecting, self.failure = False, None
        if self._process and self._process.alive:
            self._process.restart_clocks()
        else:
            self._process, self._proxies = None, {}

    def close(self) -> None:
        if self._process:
            self._process.close()

    def apply(self, operation: str, *args: object) -> Any:
        """Do one of the operations of objects.py to the student's objects."""
        try:
            result = self._request(operation, args)
        except Raised as raised:
            raise self._exception(raised) from None
        if type(result) is Proxy:
            remote = remote_of(result)
            remote.recipe = remote.recipe or (operation, args)
            if remote.kind == "exception":
                return self._mirror(result)
        return result

    def call(self, function: Proxy, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if (states := _random_states()) != self._random_states:  # The test has set a seed.
            self._random_states = states
            self.apply("set_random_states", *states)
        copies = [each for each in (*args, *kwargs.values()) if _can_change(each)]
        match self.apply("call", function, args, kwargs, copies):
            case (result, dict(changed)):
                for index, content in changed.items():
                    _write_back(copies[index], content)
                if type(result) is Proxy and not remote_of(result).recipe:
                    remote_of(result).recipe = ("construct", (function, args, kwargs))
                return result
        return self._reject()

    def handle(self, handle: Handle) -> Proxy | None:
        if self._loading:
            return None
        if handle.number not in self._proxies:
            self._proxies[handle.number] = Proxy(Remote(self, self._process, *handle))
        return self._proxies[handle.number]

    def identify(self, value: Any) -> object:
        if type(value) is Proxy:
            return "object", self._number(value)
        if isinstance(value, type) and "_student_class" in vars(value):
            return self.identify(vars(value)["_student_class"])
        if self._belongs_to_staff(value):
            self._callbacks.append(value)
            return "function", len(self._callbacks) - 1
        return None

    def printed(self, output: str, errors: str) -> None:
        if not self._loading:
            sys.stdout.write(output)
            sys.stderr.write(errors)

    def call_back(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        return self._callbacks[number](*args, **kwargs)

    def _input(self, *prompt: object) -> object:
        if builtins.input is _REAL_INPUT and not isinstance(sys.stdin, io.StringIO):
            return super().call_back(0, prompt, {})
        return input(*prompt)

    def _belongs_to_staff(self, value: object) -> bool:
        """Whether it is a function that the sandbox cannot import, and so must call back."""
        function = value.__func__ if isinstance(value, types.MethodType) else value
        if isinstance(function, types.FunctionType):
            in_library = function.__code__.co_filename.startswith((*self._libraries, "<frozen"))
            return "<" in function.__qualname__ or not in_library
        return isinstance(value, NonCallableMock) and callable(value)

    def _request(self, operation: str, args: tuple[object, ...], method: str = "apply") -> Any:
        if self.failure:
            self._fail(self.failure)
        try:
            if not self._process:
                self._loading = True
                self._process = self._start(self)
            self._loading = False
            return self._process.request(method, operation, args)
        except (Stopped, Unavailable) as error:
            self._fail(error)

    def _number(self, proxy: Proxy) -> int:
        """An object that was lost with its process is made again as it was first made."""
        remote = remote_of(proxy)
        if remote.process is None or remote.process is not self._process:
            if not remote.recipe:
                self._fail(Stopped("crash", "This test needs an object that an earlier one lost."))
            try:
                remote.number = remote_of(self._request(*remote.recipe, "keep")).number
            except Raised as raised:
                self._fail(Stopped("missing", str(raised)))
            except TypeError:
                self._reject()
            remote.process = self._process
        return remote.number

    def _exception(self, raised: Raised) -> BaseException:
        original = raised.exception
        try:
            kind, args, text = self._request("exception", (original,))
            mirror = self._mirror(kind)
            error = mirror.__new__(mirror)
            error.args = args
        except (Raised, TypeError, ValueError):
            self._fail(Stopped("exception", str(raised)))
        vars(error).update(student_traceback=str(raised), _text=str(text), _original=original)
        return error

    def _mirror(self, proxy: Proxy) -> type[BaseException]:
        """A local class for a class of exceptions, since `except` cannot take a proxy."""
        if len(self._mirrors) > _MOST_EXCEPTION_CLASSES:
            self._reject()
        match self._request("exception_class", (proxy,)):
            case (str(module), str(name), list(bases)):
                if known := self._mirrors.get((module, name)) or _shared_exception(module, name):
                    return known
                self._mirrors[module, name] = Exception  # Ends a circle of forged bases.
                parents = tuple(dict.fromkeys(map(self._mirror, bases))) or (Exception,)
                members = {"__module__": module, "_student_class": proxy, **_MIRROR_METHODS}
                self._mirrors[module, name] = type(name, parents, members)
                return self._mirrors[module, name]
        return self._reject()

    def _reject(self) -> NoReturn:
        self._fail(Stopped("crash", "Your code interfered with the grader's messages."))

    def _fail(self, cause: Stopped | Unavailable) -> NoReturn:
        self.failure = self.failure or cause
        raise Interrupted(str(self.failure)) from None


def _shared_exception(module: str, name: str) -> type[BaseException] | None:
    if module.partition(".")[0] in _SHARED_EXCEPTIONS and module in sys.modules:
        found = vars(sys.modules[module]).get(name)
        if isinstance(found, type) and issubclass(found, BaseException):
            return None if found is KeyboardInterrupt else found
    return None


def _mirrored_attribute(error: BaseException, name: str) -> object:
    if name.startswith("__") or "_original" not in vars(error):
        raise AttributeError(name)
    return getattr(vars(error)["_original"], name)


_MIRROR_METHODS = {
    "__getattr__": _mirrored_attribute,
    "__str__": lambda error: vars(error).get("_text", ""),
}


def _random_states() -> tuple[object, object]:
    numpy_state = None
    if "numpy.random" in sys.modules:
        name, keys, *rest = sys.modules["numpy.random"].get_state()
        numpy_state = (name, keys.tolist(), *rest)
    return random.getstate(), numpy_state


def _can_change(value: object) -> bool:
    kind = type(value)
    from_numpy = kind.__module__.startswith("numpy") and kind.__name__ in ("ndarray", "Generator")
    return kind in (list, dict, set, random.Random) or from_numpy


def _write_back(original: Any, content: Any) -> None:
    if isinstance(original, random.Random):
        original.setstate(content)
    elif isinstance(original, list):
        original[:] = content
    elif isinstance(original, dict | set):
        original.clear()
        original.update(content)
    elif hasattr(original, "bit_generator"):
        original.bit_generator.state = content
    else:
        original[...] = content

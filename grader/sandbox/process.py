"""One sandboxed process and its scratch folder, as the grader sees them."""

import contextlib
import io
import pickle
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from grader.sandbox import launch, wire
from grader.sandbox.isolation import Isolation, scratch_parent
from grader.sandbox.limits import RESULT_BYTES, Limits, Stopped, Unavailable
from grader.sandbox.watchdog import Watchdog, out_of_time

_LIFETIME_BUDGETS = 100
"""The kernel's own CPU limit, in budgets. It only matters if the grader dies first."""


class Raised(Exception):
    """Student code raised. The message is its traceback, which holds none of the grader's lines."""

    def __init__(self, kind: str, report: str, exception: object = None) -> None:
        super().__init__(report)
        self.kind = kind
        self.exception = exception


class Peer:
    """What student code may reach in the grader's process. By default, nothing."""

    def handle(self, handle: wire.Handle) -> object:
        """What stands for an object that has stayed in the sandbox."""
        return None

    def identify(self, value: object) -> object:
        """A name for a value that must not be sent as a copy, or None."""
        return None

    def printed(self, output: str, errors: str) -> None:
        """Called with what the code has written to each stream since its last message."""

    def call_back(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        raise EOFError("input() has nobody to ask here: take values as arguments instead")


class Process:
    def __init__(
        self, isolation: Isolation | None, limits: Limits, peer: Peer, preload: Sequence[str] = ()
    ) -> None:
        if late := out_of_time(limits):
            raise late
        self._peer = peer
        self._ending: Exception | None = None
        self._child = (
            launch.nursery(isolation.out_of_reach).fork(preload) if isolation else launch.spawn()
        )
        self._scratch = tempfile.TemporaryDirectory(
            prefix="grader-", dir=scratch_parent(isolation), ignore_cleanup_errors=True
        )
        self._watchdog = Watchdog(self._child, Path(self._scratch.name), limits)
        lifetime = _LIFETIME_BUDGETS * limits.cpu_seconds
        try:
            self.request("enter", self._scratch.name, isolation, lifetime, limits.memory_mb)
        except (Raised, Stopped) as error:
            self.close()
            cause = str(error).strip().splitlines()[-1]
            raise Unavailable("no_isolation", f"The sandbox could not be set up. {cause}") from None

    @property
    def alive(self) -> bool:
        return self._ending is None

    def restart_clocks(self) -> None:
        self._watchdog.restart_clocks()

    def request(self, method: str, *arguments: object) -> Any:
        """Run a method of `worker.Worker`. Raises Raised, Stopped or Unavailable."""
        with self._watchdog.waiting():
            reply = self._exchange((method, arguments))
            while True:
                match reply:
                    case ["value", value]:
                        return value
                    case ["raised", str(kind), str(report), exception]:
                        raise Raised(kind, report, exception)
                    case ["call", int(number), tuple(args), dict(kwargs)]:
                        reply = self._exchange(self._answer(number, args, kwargs))
                    case _:
                        self.reject()

    def reject(self) -> NoReturn:
        """End a process that has sent something that the worker never would."""
        self._fail(Stopped("crash", "Your code interfered with the grader's messages."))

    def close(self) -> None:
        if self.alive:
            self._end()

    def _answer(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> object:
        try:
            return "return", self._peer.call_back(number, args, kwargs)
        except Exception as error:
            builtin = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
            return "raise", (builtin, str(error))

    def _exchange(self, message: object) -> list[Any]:
        if self._ending:
            raise self._ending
        request = io.BytesIO()
        pickler = _Pickler(request)
        pickler.peer = self._peer
        pickler.dump(message)
        try:
            wire.send(self._child.requests, request.getvalue())
            reply = wire.loads(wire.receive(self._child.replies, RESULT_BYTES), self._peer.handle)
        except (EOFError, OSError):
            self._fail(None)
        except ValueError:
            self.reject()
        match reply:
            case [str(output), str(errors), *rest]:
                self._peer.printed(output, errors)
                return rest
        return self.reject()

    def _fail(self, cause: Exception | None) -> NoReturn:
        code = self._end()
        self._ending = self._watchdog.breach or cause or _crash(code)
        raise self._ending from None

    def _end(self) -> int:
        self._ending = Stopped("crash", "Your code's process has ended.")
        self._watchdog.stop()
        try:
            return self._child.reap()
        finally:
            for stream in (self._child.requests, self._child.replies):
                with contextlib.suppress(OSError):
                    stream.close()
            with contextlib.suppress(RecursionError):  # Folders can be nested past any limit.
                self._scratch.cleanup()


class _Pickler(pickle.Pickler):
    peer: Peer

    def persistent_id(self, value: object) -> object:
        return self.peer.identify(value)


def _crash(code: int) -> Stopped:
    how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return Stopped("crash", f"Your code crashed or ended Python ({how}).")

"""Starting a worker: forked by the nursery on Linux, or as a plain process anywhere."""

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from grader.sandbox import wire
from grader.sandbox.isolation import library_folders
from grader.sandbox.limits import Unavailable

_KEPT_VARIABLES = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "SYSTEMROOT",
    "WINDIR",
)
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    # Extra threads and arenas would use up the limits faster on a machine with more cores.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
}


@dataclass(frozen=True)
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    reap: Callable[[], int]
    """Ends the process if need be and gives its exit code, negative for a signal."""


def python_command(module: str) -> list[str]:
    """Runs `module.main()` with this grader and its libraries, wherever they are installed."""
    package_parent = str(Path(__file__).parents[2])
    start = (
        f"import sys; sys.path[0] = {package_parent!r}; import grader; del sys.path[0]; "
        f"sys.path += [name for name in {library_folders()!r} if name not in sys.path]; "
        f"from {module} import main; main()"
    )
    return [sys.executable, "-s", "-c", start]


def spawn() -> Child:
    process = _start("grader.sandbox.worker", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout

    def reap() -> int:
        process.kill()
        return process.wait()

    return Child(process.pid, process.stdin, process.stdout, process.kill, reap)


class Nursery:
    """The grader's end of nursery.py. Making one does not wait for it to be ready."""

    def __init__(self, out_of_reach: Sequence[str], preload: Sequence[str]) -> None:
        self._lock = threading.Lock()
        self._control, theirs = socket.socketpair()
        with theirs:
            command = ("grader.sandbox.nursery", " ".join(preload), *out_of_reach)
            self._process = _start(*command, stdin=theirs, stdout=subprocess.DEVNULL)
        self._owner = os.getpid()
        atexit.register(self._close)

    @property
    def usable(self) -> bool:
        return self._owner == os.getpid() and self._process.poll() is None

    def fork(self, preload: Sequence[str]) -> Child:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        streams = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            pid = self._ask(list(preload), [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        # The nursery only reaps when it is asked to, so until then the number is this child's.
        return Child(pid, *streams, lambda: os.kill(pid, signal.SIGKILL), lambda: self._ask(pid))

    def _ask(self, request: object, pipes: Sequence[int] = ()) -> int:
        try:
            with self._lock, self._control.makefile("wb") as stream:
                socket.send_fds(self._control, [b"\0"], pipes)
                wire.send(stream, pickle.dumps(request))
                if len(answer := self._control.recv(4, socket.MSG_WAITALL)) < 4:
                    raise OSError("it ended early")
        except OSError as error:
            raise Unavailable("sandbox_failed", f"The sandbox's parent failed: {error}") from error
        return int.from_bytes(answer, "big", signed=True)

    def _close(self) -> None:
        if self.usable:
            self._process.kill()  # Its children die with it.
            self._process.wait()
        self._control.close()


_nurseries: dict[tuple[str, ...], Nursery] = {}
_nurseries_lock = threading.Lock()


def nursery(out_of_reach: tuple[str, ...], preload: Sequence[str] = ()) -> Nursery:
    with _nurseries_lock:
        if out_of_reach not in _nurseries or not _nurseries[out_of_reach].usable:
            _nurseries[out_of_reach] = Nursery(out_of_reach, preload)
        return _nurseries[out_of_reach]


def _start(module: str, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    return subprocess.Popen(
        [*python_command(module), *arguments],
        env=kept | _ENVIRONMENT,
        cwd=Path(sys.executable).anchor,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        **streams,
    )

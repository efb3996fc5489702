"""Worker processes, shared so that expensive answers never hold up cheap ones.

A request starts in a quick lane. If it is still running after a moment, it gives up that lane and
carries on in one of a few slow ones. With those full, it is stopped, and waits its turn for one.
"""

import asyncio
import os
import pickle
import signal
import sys
from contextlib import suppress
from pathlib import Path

from grader.web.offer import Offer
from grader.web.worker import Reply

QUICK_SECONDS = 0.25
MOST_SECONDS = 60
SLOW_LANES = 2
MOST_SLOW_WAITING = 20
MOST_REQUESTS = 2_000

_BUSY = Reply.problem(503, "The server is busy. Try again in a moment.")
_STOPPED = Reply.problem(
    503, "This check was cut short. Try again, or write the answer more simply."
)


class _Worker(asyncio.SubprocessProtocol):
    def __init__(self, offer: bytes) -> None:
        self._loop = asyncio.get_running_loop()
        self._received = b""
        self.alive = True
        self.reply: asyncio.Future[Reply] = self._loop.create_future()
        self.exited: asyncio.Future[None] = self._loop.create_future()
        self.started = self._loop.create_task(self._start(offer))

    async def _start(self, offer: bytes) -> None:
        try:
            self._process, _ = await self._loop.subprocess_exec(
                lambda: self,
                *(sys.executable, "-m", "grader.web.worker"),
                stderr=2,  # Not None, which uvloop takes to mean that errors are thrown away.
                cwd=Path(__file__).parents[2],  # `-m` imports from the working folder first.
                start_new_session=True,
            )
        except OSError:
            self.process_exited()
            return
        self._send(offer)
        await self.reply

    def _send(self, message: bytes) -> None:
        self._process.get_pipe_transport(0).write(message)  # type: ignore[union-attr]

    def ask(self, operation: str, body: bytes) -> None:
        if self.alive:
            self.reply = self._loop.create_future()
            self._send(b"%s %d\n%s" % (operation.encode(), len(body), body))

    async def within(self, seconds: float) -> Reply | None:
        await asyncio.wait([self.reply], timeout=seconds)
        return self.reply.result() if self.reply.done() else None

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._received += data
        if data.endswith(b"\n") and not self.reply.done():
            status, reusable, body = self._received[:-1].split(b" ", 2)
            self._received = b""
            self.reply.set_result(Reply(int(status), body, reusable == b"1"))

    def process_exited(self) -> None:
        self.stop()
        self.exited.set_result(None)

    def stop(self) -> None:
        if self.reply.done():
            self.reply = self._loop.create_future()
        self.reply.set_result(_STOPPED)
        if self.alive and hasattr(self, "_process"):
            if sys.platform != "win32":  # SymPy's process must end with it.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.get_pid(), signal.SIGKILL)
            self._process.close()
        self.alive = False


class Pool:
    def __init__(self, offer: Offer, quick_lanes: int) -> None:
        self._offer = pickle.dumps(offer)
        self._size = quick_lanes + SLOW_LANES
        self._quick, self._slow = asyncio.Semaphore(quick_lanes), asyncio.Semaphore(SLOW_LANES)
        self._requests = self._slow_requests = 0
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    async def start(self) -> None:
        self._idle = [_Worker(self._offer) for _ in range(self._size)]
        await asyncio.gather(*(worker.started for worker in self._idle))
        if not all(worker.alive for worker in self._idle):
            await self.stop()
            raise RuntimeError("The worker processes could not start.")

    async def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            await worker.started
            worker.stop()
            await worker.exited

    async def run(self, operation: str, body: bytes) -> Reply:
        if self._requests >= MOST_REQUESTS:
            return _BUSY
        self._requests += 1
        try:
            async with self._quick:
                worker = await self._ask(operation, body)
                if reply := await worker.within(QUICK_SECONDS):
                    self._release(worker)
                    return reply
            return await self._run_slowly(worker, operation, body)
        finally:
            self._requests -= 1

    async def _run_slowly(self, worker: _Worker, operation: str, body: bytes) -> Reply:
        if must_wait := self._slow.locked():
            worker.stop()
            self._release(worker)
        if self._slow_requests >= SLOW_LANES + MOST_SLOW_WAITING:
            return _BUSY
        self._slow_requests += 1
        async with self._slow:
            worker = await self._ask(operation, body) if must_wait else worker
            if (reply := await worker.within(MOST_SECONDS)) is None:
                worker.stop()
            self._release(worker)
        self._slow_requests -= 1
        return reply or _STOPPED

    async def _ask(self, operation: str, body: bytes) -> _Worker:
        """There are as many workers as lanes. The last one used has the warmest caches."""
        worker = self._idle.pop()
        self._busy.add(worker := worker if worker.alive else _Worker(self._offer))
        await worker.started
        worker.ask(operation, body)
        return worker

    def _release(self, worker: _Worker) -> None:
        self._busy.remove(worker)
        if worker.alive:
            self._idle.append(worker)
        else:
            self._idle.insert(0, _Worker(self._offer))

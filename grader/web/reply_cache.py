"""Recent replies, so that an answer which many students give is judged once."""

import asyncio
from collections import OrderedDict
from hashlib import blake2s

from grader.web.pool import Pool
from grader.web.worker import Reply

_MOST_BYTES = 16 * 2**20


class ReplyCache:
    """Replies are filed under a hash of the request, so nothing says who sent it."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._replies: OrderedDict[bytes, Reply] = OrderedDict()
        self._bytes = 0
        self._under_way: dict[bytes, asyncio.Task[Reply]] = {}

    async def reply(self, operation: str, body: bytes) -> Reply:
        key = blake2s(body).digest() + operation.encode()
        if reply := self._replies.get(key):
            self._replies.move_to_end(key)
            return reply
        if key not in self._under_way:
            self._under_way[key] = asyncio.create_task(self._work_out(key, operation, body))
        # A client that hangs up must not leave a worker with nobody to take its reply.
        return await asyncio.shield(self._under_way[key])

    async def _work_out(self, key: bytes, operation: str, body: bytes) -> Reply:
        try:
            reply = await self._pool.run(operation, body)
        finally:
            del self._under_way[key]
        if reply.reusable:
            self._replies[key] = reply
            self._bytes += len(reply.body)
            while self._bytes > _MOST_BYTES:
                self._bytes -= len(self._replies.popitem(last=False)[1].body)
        return reply

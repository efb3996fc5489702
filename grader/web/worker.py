"""A process that answers one request at a time, over its standard input and output."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import ValidationError

from grader.grading.judging import judge_pair
from grader.web import messages
from grader.web.handlers import Handlers, Refusal


class Operation(NamedTuple):
    answer: Callable[[Handlers, Any], messages.Message]
    request: type[messages.Message]
    reply: type[messages.Message]


OPERATIONS = {
    "check": Operation(Handlers.check, messages.CheckRequest, messages.CheckReply),
    "preview": Operation(Handlers.preview, messages.PreviewRequest, messages.PreviewReply),
    "paper": Operation(Handlers.paper, messages.PaperRequest, messages.PaperReply),
    "sheet/write": Operation(Handlers.write_sheet, messages.SheetRequest, messages.SheetReply),
    "sheet/read": Operation(Handlers.read_sheet, messages.UploadRequest, messages.UploadReply),
}


class Reply(NamedTuple):
    status: int
    body: bytes
    reusable: bool = False
    """Whether the same request may be given this reply again."""

    @staticmethod
    def problem(status: int, detail: str) -> "Reply":
        return Reply(status, messages.Problem(detail=detail).model_dump_json().encode())


def reply_to(handlers: Handlers, name: str, body: bytes) -> Reply:
    operation = OPERATIONS[name]
    try:
        request = operation.request.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:80] or "The request"
        return Reply.problem(422, f"{place}: {first['msg']}.")
    try:
        reply = operation.answer(handlers, request)
    except Refusal as refusal:
        return Reply.problem(refusal.status, refusal.detail)
    except Exception:
        traceback.print_exc()
        return Reply.problem(500, "Something went wrong here, through no fault of yours.")
    return Reply(200, reply.model_dump_json().encode(), handlers.is_reusable(request, reply))


def main() -> None:
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A checker that prints must not write into a reply.
    handlers = Handlers(pickle.load(requests))  # From the server that started this process.
    judge_pair("x", "2x", {})  # Builds the parser, so that the first answer is not taken for slow.
    replies.write(b"200 0 {}\n")
    replies.flush()
    for heading in requests:
        name, size = heading.split()
        status, body, reusable = reply_to(handlers, name.decode(), requests.read(int(size)))
        replies.write(b"%d %d %s\n" % (status, reusable, body))
        replies.flush()


if __name__ == "__main__":
    main()

"""The service as `grader serve` runs it, with an empty route added."""

from unittest.mock import patch

from fastapi import FastAPI, Response

from benchmarks.speed.measuring import ASSIGNMENT
from grader.cli import main
from grader.web.app import create_app


def with_empty_route(*arguments: object) -> FastAPI:
    app = create_app(*arguments)

    @app.get("/empty")
    async def empty() -> Response:
        return Response()

    # Routes are tried in order, and the empty one should be as fast as it can be.
    app.router.routes.insert(0, app.router.routes.pop())
    return app


if __name__ == "__main__":
    with patch("grader.web.app.create_app", with_empty_route):
        main(["serve", "--assignment", ASSIGNMENT, "--host", "127.0.0.1", "--port", "0"])

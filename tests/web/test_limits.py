"""Limits on rate, on code and on expensive answers."""

import asyncio
import json

import httpx
import pytest

from grader.web import guards, pool
from grader.web.app import create_app
from grader.web.guards import Limits
from grader.web.handlers import Handlers
from grader.web.offer import Offer
from grader.web.worker import reply_to


def replies(app, address, count, path="/api/assignments"):
    """The app is called in this process, and told that `address` is asking."""

    async def ask():
        transport = httpx.ASGITransport(app, client=(address, 1))
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            return [await client.get(path) for _ in range(count)]

    return asyncio.run(ask())


@pytest.fixture
def offer(small_course):
    return Offer.of(small_course, ["hints"])


def test_each_address_has_its_own_allowance_each_minute(offer, monkeypatch):
    app = create_app(offer, Limits(rate=2))
    *allowed, refused = replies(app, "127.0.0.1", 3)
    assert [reply.status_code for reply in (*allowed, refused)] == [200, 200, 429]
    assert f"Try again in {refused.headers['retry-after']} s" in refused.json()["detail"]
    assert replies(app, "192.0.2.1", 1)[0].is_success
    assert replies(app, "127.0.0.1", 1, "/health")[0].is_success
    now = guards.time.monotonic
    monkeypatch.setattr(guards.time, "monotonic", lambda: now() + 60)
    assert replies(app, "127.0.0.1", 1)[0].is_success


def test_the_default_rate_counts_only_other_machines(offer, monkeypatch):
    monkeypatch.setattr(guards, "REQUESTS_A_MINUTE", 1)
    app = create_app(offer)
    assert replies(app, "127.0.0.1", 2)[1].status_code == 200
    assert replies(app, "192.0.2.1", 2)[1].status_code == 429


def test_code_is_not_run_unless_staff_ask(course, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef ecdf(samples, x): return 0"
    request = json.dumps({"part": "candy-quality.ecdf", "answer": code}).encode()
    reply = reply_to(Handlers(Offer.of(course, ["risk-guarantees"])), "check", request)
    assert reply.status == 403
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def endless(offer):
    """An offer in which `hints.matrix` is judged by a checker that never returns for a 0."""
    snapshot = json.loads(json.dumps(offer.snapshot))
    source = "def check(rows):\n    print('noise')\n    while not rows[0][0]: pass\n    return True"
    options = {"entries": ["a"], "checker": "endless.py", "source": source}
    snapshot["exercises"][0]["parts"][2] |= {
        "kind_name": "witness",
        "options": options,
        "answer": "1",
    }
    return Offer(offer.root, snapshot, offer.policies, runs_code=False)


def test_endless_answers_hold_up_nobody_and_are_ended(endless, monkeypatch):
    monkeypatch.setattr(pool, "SLOW_LANES", 1)
    monkeypatch.setattr(pool, "MOST_SLOW_WAITING", 1)

    async def scenario():
        workers = pool.Pool(endless, quick_lanes=1)
        await workers.start()

        def ask(answer):
            body = json.dumps({"part": "hints.matrix", "answer": answer}).encode()
            return asyncio.create_task(workers.run("check", body))

        try:
            # Both workers are warmed first, so that a cheap answer is not slow for its imports.
            await asyncio.gather(ask("1"), ask("1"))
            running, waiting, refused = ask("0"), ask("0"), ask("0")
            assert b"busy" in (await refused).body
            monkeypatch.setattr(pool, "QUICK_SECONDS", 30)
            assert b'"correct"' in (await ask("1")).body
            assert not running.done() and not waiting.done()
            monkeypatch.setattr(pool, "MOST_SECONDS", 0.1)
            next(iter(workers._busy))._process.kill()  # As the kernel does when memory runs out.
            assert [(await task).status for task in (running, waiting)] == [503, 503]
            assert b'"correct"' in (await ask("1")).body
        finally:
            await workers.stop()

    asyncio.run(scenario())

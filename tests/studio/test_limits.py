"""The guard and the workers, each around a stand-in for slow work."""

import asyncio
import io
import mimetypes
import threading

import httpx
import pytest
from starlette.responses import Response

from caricato.artist import default_artist
from caricato.core.cancel import CancelledError
from caricato.studio import guard, store, workers
from caricato.studio.app import create_app
from caricato.studio.errors import RequestError
from caricato.studio.requests import DrawRequest


def within_reason(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 60))


def client_of(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")


class Visitor:
    """Asks for a job that runs until it is let go."""

    def __init__(self, pool, pixels, then=lambda: None):
        self.started, self.go, self.left = threading.Event(), threading.Event(), asyncio.Event()

        def job():
            self.started.set()
            self.go.wait(60)
            then()

        self.done = asyncio.create_task(pool.run(self.receive, pixels, job))

    async def receive(self):
        await self.left.wait()
        return {"type": "http.disconnect"}

    async def starts(self):
        await asyncio.to_thread(self.started.wait, 60)
        await asyncio.sleep(0.05)  # Whoever else may start has done so too.

    async def finishes(self):
        self.go.set()
        await self.done


def test_pixels_in_work_are_bounded_and_a_large_job_is_not_passed_over():
    async def crowd():
        pool, half = workers.Workers(4), workers.MOST_PIXELS // 2
        first, second, large, small = (Visitor(pool, n) for n in (half, half - 9, 4 * half, 1))
        await first.starts()
        await second.starts()
        await first.finishes()
        assert not large.started.is_set() and not small.started.is_set()
        await second.finishes()
        await large.starts()
        assert not small.started.is_set()
        await large.finishes()
        await small.finishes()

    within_reason(crowd())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": 700},
        {"frame": "head"},
        {"paper": "4x6"},
        {"sheet": 2},
        {"animate": "morph", "size": 48},
    ],
)
def test_what_is_drawn_counts_as_pixels_in_work(portrait, options):
    asked = DrawRequest.of(portrait.model, store.Store(), {"style": "photo"} | options)
    drawn = asked.draw(portrait, asked.settings())
    pictures = [portrait.image, *(drawn.frames if "animate" in options else [drawn.image])]
    assert asked.pixels(512 * 512) >= sum(picture[..., 0].size for picture in pictures)


def test_a_client_that_leaves_the_queue_is_not_worked_for():
    async def crowd():
        pool = workers.Workers(1)
        first, leaver, last = (Visitor(pool, 1) for _ in range(3))
        await first.starts()
        leaver.left.set()
        with pytest.raises(CancelledError):
            await leaver.done
        await first.finishes()
        await last.finishes()
        assert not leaver.started.is_set()

    within_reason(crowd())


def test_work_stops_when_its_client_leaves(portrait):
    async def visit():
        leaver = Visitor(workers.Workers(1), 1, lambda: portrait.draw(size=64))
        leaver.left.set()
        await leaver.starts()
        with pytest.raises(CancelledError):
            await leaver.finishes()

    within_reason(visit())


@pytest.mark.parametrize("pause", [60, 0.02], ids=["silent", "trickling"])
def test_a_stalled_upload_is_timed_out_and_gives_up_its_place(monkeypatch, pause):
    monkeypatch.setattr(guard, "LONGEST_PAUSE", 0.1)
    monkeypatch.setattr(guard, "MOST_IN_FLIGHT", 1)

    async def endless():
        while True:
            yield b"."
            await asyncio.sleep(pause)

    async def visit():
        client = client_of(create_app(default_artist()))
        stalled = await client.post("/api/photos", content=endless())
        assert (stalled.status_code, stalled.json()["code"]) == (408, "stalled")
        assert (await client.get("/api/example")).status_code == 200

    within_reason(visit())


def test_requests_in_flight_are_limited(monkeypatch):
    monkeypatch.setattr(guard, "MOST_IN_FLIGHT", 2)
    statuses = []

    async def crowd():
        refused = asyncio.Event()

        async def slow(scope, receive, send):
            await refused.wait()
            await Response()(scope, receive, send)

        async def ask():
            statuses.append((await client.get("/")).status_code)
            refused.set()

        client = client_of(guard.Guard(slow, []))
        await asyncio.gather(ask(), ask(), ask())
        await ask()

    within_reason(crowd())
    assert statuses == [429, 200, 200, 200]


def test_a_large_form_never_touches_the_disk(monkeypatch, small):
    def refuse(_):
        raise AssertionError("an upload was written to disk")

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", refuse)
    small.save(file := io.BytesIO(), "JPEG")
    form = {"photo": file.getvalue() + bytes(3_000_000)}
    post = client_of(create_app(default_artist())).post("/api/photos", files=form)
    assert within_reason(post).status_code == 201


def test_the_page_keeps_its_media_types_whatever_the_system_says():
    types = {"studio.css": "text/css", "main.js": "text/javascript", "index.html": "text/html"}
    for name in types:
        mimetypes.add_type("text/plain", name[name.index(".") :])
    client = client_of(create_app(default_artist()))
    for name, media_type in types.items():
        assert within_reason(client.get(name)).headers["content-type"].startswith(media_type)


def test_the_store_drops_what_was_used_longest_ago(portrait, monkeypatch):
    monkeypatch.setattr(store, "MOST_BYTES", 2.5 * (portrait.image.nbytes + store.FACE_BYTES))
    held = store.Store()
    first, second = held.put(portrait), held.put(portrait)
    held.photo(first)
    held.put(portrait)
    assert held.photo(first) is portrait
    with pytest.raises(RequestError, match="no longer holds"):
        held.photo(second)

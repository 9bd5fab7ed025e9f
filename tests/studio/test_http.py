import base64
import io
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx
import numpy as np
import pytest
from PIL import Image
from starlette.responses import Response

from caricato.studio import guard, store


@pytest.fixture
def photo(client, astronaut):
    return f"/api/photos/{client.post('/api/photos', content=astronaut.read_bytes()).json()['id']}"


def pixels(response):
    assert response.status_code == 200, response.text
    return np.asarray(Image.open(io.BytesIO(response.content)))


def test_http_draws_what_python_draws(client, photo, astronaut, portrait):
    options = {"style": "comic", "seed": 3, "size": 200}
    wanted = portrait.draw(feature={"nose": 2}, **options).image
    held = client.post(f"{photo}/draw", json=options | {"feature": {"nose": 2}})
    once = client.post(
        "/api/draw", params=options | {"feature": "nose=2"}, content=astronaut.read_bytes()
    )
    assert np.array_equal(pixels(held), wanted) and np.array_equal(pixels(once), wanted)
    assert np.array_equal(pixels(client.get(f"{photo}/parts")), portrait.parse().ids)


def test_like_names_an_uploaded_picture(client, photo, hopper, portrait):
    example = client.post("/api/photos", content=hopper.read_bytes()).json()["id"]
    drawn = client.post(f"{photo}/draw", json={"like": example, "size": 100})
    assert np.array_equal(pixels(drawn), portrait.draw(like=hopper, size=100).image)


def test_a_drag_shows_nearly_what_its_landmarks_draw_and_follows_the_options(client, photo):
    def ask(route, **options):
        answer = client.post(f"{photo}/{route}", json={"exaggeration": 1, "size": 640} | options)
        content = base64.b64decode(answer.json()["image"].partition(",")[2])
        return np.asarray(Image.open(io.BytesIO(content))).astype(int), answer.json()

    for style in ("photo", "ink"):
        before, answer = ask("preview", style=style)
        to = np.array(answer["faces"][0]["target"])
        assert np.abs(ask("drag", style=style, to=to.tolist())[0] - before).mean() < 0.1
    to[2] += (0, 14)
    before, exact = (
        ask("preview", style="photo", **x)[0] for x in ({}, {"landmarks": to.tolist()})
    )
    quick, answer = ask("drag", style="photo", to=to.tolist())
    assert np.abs(quick - exact).mean() < 0.5 * np.abs(before - exact).mean()
    assert "--landmarks" in answer["flags"]
    for bad in (None, "file.txt", [[1, 2]], (to + 9000).tolist()):
        assert client.post(f"{photo}/drag", json={"to": bad}).status_code in (400, 422)


def test_no_option_reads_a_file_on_the_server(client, photo, hopper, face, tmp_path):
    np.savetxt(tmp_path / "points.txt", face.landmarks)
    assert client.post(f"{photo}/draw", json={"like": str(hopper)}).status_code == 404
    assert (
        client.post(f"{photo}/draw", json={"landmarks": str(tmp_path / "points.txt")}).status_code
        == 400
    )


@pytest.mark.parametrize(
    "options",
    [
        {"style": "oil"},
        {"style": ["a"]},
        {"size": "big"},
        {"seed": 10**400},
        {"feature": 3},
        {"feature": {"nose": "x"}},
        {"face": {}},
        {"background": 3},
        {"format": "exe"},
        {"sheet": 1000},
        {"animate": "spin"},
        {"landmarks": [[1, "a"]]},
        [],
    ],
)
def test_bad_options_get_words(client, photo, options):
    response = client.post(f"{photo}/draw", json=options)
    assert response.status_code in (400, 422) and response.json()["error"]


def test_bad_uploads_get_words(client):
    response = client.post("/api/photos", content=b"hello")
    assert response.status_code == 422 and response.json()["error"].startswith("not a picture")


def test_a_forgotten_photo_is_gone(client, photo):
    assert client.delete(photo).status_code == 204 and client.get(photo).status_code == 404


@pytest.mark.parametrize(
    "headers", [{"host": "other.test"}, {"origin": "http://other.test"}, {"origin": "null"}]
)
def test_other_hosts_and_origins_are_refused(client, address, headers):
    assert client.get("/api/model", headers=headers).status_code == 403
    assert client.get("/api/model", headers={"origin": address}).status_code == 200


def test_a_large_body_is_refused_with_or_without_a_length(client, photo):
    body = b" " * (guard.MOST_JSON + 1)
    for content in (body, iter([body])):
        assert client.post(f"{photo}/draw", content=content).status_code == 413


def test_work_in_flight_is_limited(monkeypatch):
    monkeypatch.setattr(guard, "MOST_IN_FLIGHT", 2)
    statuses = []

    async def crowd():
        refused = anyio.Event()

        async def slow(scope, receive, send):
            await refused.wait()
            await Response()(scope, receive, send)

        async def ask():
            statuses.append((await client.get("http://localhost/")).status_code)
            refused.set()

        client = httpx.AsyncClient(transport=httpx.ASGITransport(guard.Guard(slow, [])))
        with anyio.fail_after(30):
            async with anyio.create_task_group() as tasks:
                for _ in range(3):
                    tasks.start_soon(ask)
            await ask()

    anyio.run(crowd)
    assert statuses == [429, 200, 200, 200]


def test_the_store_drops_what_was_used_longest_ago(portrait, monkeypatch):
    monkeypatch.setattr(
        store, "MOST_BYTES", 2.5 * (portrait.image.nbytes + portrait.faces[0].maps.nbytes)
    )
    held = store.PhotoStore()
    first, second = held.put(portrait), held.put(portrait)
    held.get(first)
    held.put(portrait)
    assert held.get(first) is portrait
    with pytest.raises(store.GoneError):
        held.get(second)


def test_clients_at_once_each_get_their_own_picture(client, small):
    def visit(number):
        marked, file = small.copy(), io.BytesIO()
        marked.paste((number, 0, 0), (0, 0, 260, 4))
        marked.save(file, "PNG")
        key = client.post("/api/photos", content=file.getvalue()).json()["id"]
        return pixels(
            client.post(f"/api/photos/{key}/draw", json={"style": "photo", "exaggeration": 0})
        )[0, 0, 0]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(visit, range(20))) == list(range(20))

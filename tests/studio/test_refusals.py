import io
from contextlib import suppress

import numpy as np
import pytest

from caricato.artist import default_artist
from caricato.errors import CaricatoError, NoFaceError, OptionError
from caricato.studio import guard, schema
from caricato.studio.requests import DrawRequest, PosterRequest, StickerRequest
from caricato.studio.store import Store


@pytest.mark.parametrize("name", schema.OPTIONS)
def test_no_option_opens_a_file_on_the_server(name, hopper, face, tmp_path, monkeypatch):
    np.savetxt(points := tmp_path / "points.txt", face.landmarks)
    model, store, really_open, opened = default_artist().model, Store(), io.open, set()

    def watched(path, *how, **details):
        opened.add(str(path))
        return really_open(path, *how, **details)

    def no_photo(*_):
        raise NoFaceError("only the options are of interest")

    monkeypatch.setattr("io.open", watched)
    monkeypatch.setattr("builtins.open", watched)
    for path in map(str, (hopper, points)):
        for value in (path, path.encode(), [path], {"1": path}, f"1={path}", [f"1={path}"]):
            for kind in (DrawRequest, StickerRequest):
                with suppress(CaricatoError):
                    kind.of(model, store, {name: value}).make(no_photo)
            with suppress(CaricatoError):
                PosterRequest.of(model, store, {name: value}, [b""]).make()
    assert not opened & {str(hopper), str(points)}


def test_an_option_that_the_studio_does_not_know_takes_no_text(monkeypatch):
    monkeypatch.setitem(schema.OPTIONS, "texture", {"type": "string"})
    with pytest.raises(OptionError, match="no option names a file"):
        schema.refuse_paths({"texture": "paper.png"})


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


def test_errors_carry_a_code_beside_their_words(client, photo, faceless):
    faceless.save(file := io.BytesIO(), "PNG")
    malformed = {"content": b"?", "headers": {"content-type": "multipart/form-data; boundary=x"}}
    for status, code, response in [
        (422, "bad_picture", client.post("/api/photos", content=b"hello")),
        (422, "no_face", client.post("/api/photos", content=file.getvalue())),
        (422, "bad_landmarks", client.post(f"{photo}/draw", json={"landmarks": [[1, 2]]})),
        (400, "bad_option", client.post(f"{photo}/draw", json={"style": "oil"})),
        (400, "bad_option", client.get(f"{photo}/parts?kind=all")),
        (400, "bad_request", client.post(f"{photo}/draw", content=b"{")),
        (400, "bad_request", client.post("/api/draw", files={"a": b"1", "b": b"2"})),
        (400, "bad_request", client.post("/api/draw", **malformed)),
        (404, "gone", client.get("/api/photos/0")),
        (404, "not_found", client.get("/api/nothing")),
    ]:
        assert (response.status_code, response.json()["code"]) == (status, code)
        assert response.json()["error"]


def test_a_forgotten_photo_is_gone(client, hopper):
    photo = f"/api/photos/{client.post('/api/photos', content=hopper.read_bytes()).json()['id']}"
    assert client.delete(photo).status_code == 204 and client.get(photo).status_code == 404


@pytest.mark.parametrize(
    ("headers", "advice"),
    [
        ({"host": "other.test"}, "--allow-host other.test"),
        ({"host": "friend.test", "origin": "https://friend.test"}, "--allow-host friend.test"),
        ({"origin": "http://friend.test"}, "--allow-origin"),
        ({"origin": "null"}, "--allow-origin"),
    ],
)
def test_other_hosts_and_origins_are_refused(client, address, headers, advice):
    refusal = client.get("/api/model", headers=headers)
    assert refusal.status_code == 403 and advice in refusal.json()["error"]
    assert client.get("/api/model", headers={"origin": address}).status_code == 200


def test_an_allowed_site_may_read_answers_and_errors(client, photo):
    site = {"origin": "https://friend.test"}
    asking = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "content-type",
    }
    for status, response in [
        (200, client.options(f"{photo}/draw", headers=site | asking)),
        (200, client.get("/api/model", headers=site)),
        (413, client.post(f"{photo}/draw", headers=site, content=bytes(guard.MOST_JSON + 1))),
    ]:
        assert response.status_code == status
        assert response.headers["access-control-allow-origin"] == site["origin"]
    stranger = client.options(f"{photo}/draw", headers={"origin": "https://other.test"} | asking)
    assert "access-control-allow-origin" not in stranger.headers


@pytest.mark.parametrize("origin", ["*", "null", "friend.test", "https://friend.test/shop"])
def test_only_a_named_site_can_be_allowed(run, origin):
    status, _, errors = run("studio", "--no-browser", "--allow-origin", origin)
    assert status == 2 and "names one site" in errors


def test_a_large_body_is_refused_with_or_without_a_length(client, photo):
    body = b" " * (guard.MOST_JSON + 1)
    for content in (body, iter([body])):
        assert client.post(f"{photo}/draw", content=content).status_code == 413

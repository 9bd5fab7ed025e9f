"""The HTTP API, and the page that uses it."""

import base64
import mimetypes
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import anyio
from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from caricato.artist import Artist
from caricato.core.errors import CaricatoError, LimitError, ModelError, OptionError
from caricato.core.frames import FRAMES
from caricato.core.parts import COLOURS
from caricato.geometry import affine
from caricato.jobs.demo import PORTRAIT
from caricato.jobs.drag import Drags
from caricato.media.encode import encode
from caricato.options import FEATURE_RANGE, FEATURES, flags
from caricato.results import Animation, Caricature, describe
from caricato.studio.guard import MOST_UPLOAD, Guard, refusal
from caricato.studio.requests import DrawRequest, from_query
from caricato.studio.store import GoneError, PhotoStore

T = TypeVar("T")
Options = Annotated[dict[str, Any], Body(default_factory=dict)]
_STATUS = {OptionError: 400, GoneError: 404, LimitError: 413, ModelError: 500}
_SHOWN_SIDE = 1600


def create_app(artist: Artist, hosts: Iterable[str] = ()) -> FastAPI:
    # FastAPI's documentation pages load scripts from the internet; /openapi.json stays.
    app = FastAPI(title="caricato studio", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, hosts=hosts)
    _answer_errors_in_words(app)
    store, drags, turns = PhotoStore(), Drags(), anyio.CapacityLimiter(min(os.cpu_count() or 1, 4))

    async def work(job: Callable[[], T]) -> T:
        return await anyio.to_thread.run_sync(job, limiter=turns)

    @app.get("/api/model")
    async def model() -> dict[str, Any]:
        """What can be asked for."""
        return {
            "styles": artist.styles,
            "shapes": artist.shapes,
            "frames": list(FRAMES),
            "features": FEATURES,
            "feature_range": FEATURE_RANGE,
            "parts": COLOURS,
            "most_upload": MOST_UPLOAD,
        }

    @app.get("/api/example")
    async def example() -> Response:
        """A public-domain portrait."""
        return Response(PORTRAIT.read_bytes(), media_type="image/jpeg")

    @app.post("/api/draw")
    async def draw_once(request: Request) -> Response:
        """Draws the picture in the body, with the options in the query, and keeps nothing."""
        asked = DrawRequest.of(artist.model, store, from_query(request.query_params))
        photo, quick = await request.body(), asked.settings.needs_only_largest
        content = await work(
            lambda: asked.draw(artist.read(photo, only_largest=quick)).encode(asked.format)
        )
        return Response(content, media_type=asked.media_type)

    @app.post("/api/photos", status_code=201)
    async def upload(request: Request) -> dict[str, Any]:
        """Reads the picture in the body and holds it for the calls below."""
        photo = await request.body()
        portrait = await work(lambda: artist.read(photo))
        height, width = portrait.image.shape[:2]
        faces = [describe(face) for face in portrait.faces]
        return {"id": store.put(portrait), "width": width, "height": height, "faces": faces}

    @app.get("/api/photos/{id}")
    async def photo(id: str) -> Response:
        """The upright photo, made small enough to show."""
        image = store.get(id).image
        scale = min(1, _SHOWN_SIDE / max(image.shape))
        content = await work(lambda: encode(affine.rescale(image, scale)[0], "jpg", {}))
        return Response(content, media_type="image/jpeg")

    @app.delete("/api/photos/{id}", status_code=204)
    async def forget(id: str) -> None:
        store.drop(id)

    @app.post("/api/photos/{id}/draw")
    async def draw(id: str, options: Options) -> Response:
        """The picture's file."""
        portrait, asked = store.get(id), DrawRequest.of(artist.model, store, options)
        content = await work(lambda: asked.draw(portrait).encode(asked.format))
        return Response(content, media_type=asked.media_type)

    @app.post("/api/photos/{id}/preview")
    async def preview(id: str, options: Options) -> dict[str, Any]:
        """The picture as a data URL, with its faces and the flags that draw it again."""
        portrait, asked = store.get(id), DrawRequest.of(artist.model, store, options)
        return await work(lambda: _shown(asked.draw(portrait), asked))

    @app.post("/api/photos/{id}/drag")
    async def drag(id: str, options: Options) -> dict[str, Any]:
        """A quick preview: that of the options, bent until its landmarks lie at `to`."""
        if not isinstance(to := options.pop("to", None), list):
            raise OptionError("to must be a list of 17 [x, y]")
        portrait, asked = store.get(id), DrawRequest.of(artist.model, store, options)
        return await work(
            lambda: _shown(drags.follow(artist.model, portrait, asked.settings, to), asked)
        )

    @app.get("/api/photos/{id}/parts")
    async def parts(
        id: str, kind: Literal["ids", "overlay", "svg"] = "ids", face: str = "all"
    ) -> Response:
        portrait = store.get(id)
        parsing = await work(lambda: portrait.parse(face))
        if kind == "svg":
            return Response(await work(parsing.svg), media_type="image/svg+xml")
        made = parsing.encode if kind == "ids" else parsing.encode_overlay
        return Response(await work(made), media_type="image/png")

    mimetypes.add_type("text/javascript", ".js")  # Windows may have it down as plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


def _shown(drawn: Caricature | Animation, asked: DrawRequest) -> dict[str, Any]:
    content = base64.b64encode(drawn.encode(asked.format)).decode()
    to_photo = drawn.to_photo if isinstance(drawn, Caricature) else None
    like = None if asked.settings.example is None else "like.jpg"
    return {
        "image": f"data:{asked.media_type};base64,{content}",
        "faces": [describe(face) for face in drawn.faces],
        "to_photo": None if to_photo is None else to_photo.tolist(),
        "flags": flags(drawn.settings | {"size": None, "like": like}),
    }


def _answer_errors_in_words(app: FastAPI) -> None:
    @app.exception_handler(CaricatoError)
    async def ours(_: Request, error: CaricatoError) -> Response:
        return refusal(_STATUS.get(type(error), 422), str(error).removeprefix("the picture: "))

    @app.exception_handler(HTTPException)
    async def plain(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return refusal(400, f"{' '.join(map(str, first['loc']))}: {first['msg']}")

    @app.exception_handler(ClientDisconnect)
    async def left(_: Request, error: ClientDisconnect) -> Response:
        return refusal(400, "the upload was cut off")

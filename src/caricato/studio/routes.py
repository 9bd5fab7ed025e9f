"""The routes under /api.

A job takes its photo from the store only when it runs, so a waiting one keeps no pixels alive.
"""

import io
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Depends, Query, Request, Response
from PIL import Image

from caricato.artist import Artist
from caricato.core.errors import OptionError
from caricato.core.frames import FRAMES
from caricato.core.parts import COLOURS
from caricato.geometry import affine
from caricato.jobs.demo import PORTRAIT
from caricato.jobs.drag import Drag, Drags
from caricato.jobs.variants import vary
from caricato.media.encode import encode
from caricato.media.images import pixel_count, read_image
from caricato.options import FACE_HELP, FEATURE_RANGE, FEATURES
from caricato.studio.answers import Capabilities, HeldPhoto, Preview, Variant
from caricato.studio.bodies import Upload, read_json, read_upload
from caricato.studio.guard import MOST_UPLOAD
from caricato.studio.openapi import ERRORS, file_of, json_body, upload_body
from caricato.studio.requests import DrawRequest
from caricato.studio.schema import MEDIA_TYPES, option_schemas, refuse_paths
from caricato.studio.store import PhotoStore
from caricato.studio.workers import Workers

_SHOWN_SIDE = 1600
_USUAL_VARIANTS = 9


@dataclass(frozen=True)
class Studio:
    """What the requests to one server share."""

    artist: Artist
    store: PhotoStore = field(default_factory=PhotoStore)
    drags: Drags = field(default_factory=Drags)
    workers: Workers = field(default_factory=Workers)

    def check(self, options: dict[str, Any]) -> DrawRequest:
        return DrawRequest.of(self.artist.model, self.store, options)


async def _studio(request: Request) -> Studio:
    return request.app.state.studio


Shared = Annotated[Studio, Depends(_studio)]
Options = Annotated[dict[str, Any], Depends(read_json)]
Uploaded = Annotated[Upload, Depends(read_upload)]
router = APIRouter(prefix="/api", responses=ERRORS, generate_unique_id_function=lambda r: r.name)
_GIVES_PICTURE: dict[str, Any] = {
    "response_class": Response,
    "responses": file_of(MEDIA_TYPES.values()),
}


@router.get("/model")
async def capabilities(studio: Shared) -> Capabilities:
    """What can be asked for."""
    return Capabilities(
        styles=list(studio.artist.styles),
        shapes=list(studio.artist.shapes),
        frames=list(FRAMES),
        features=list(FEATURES),
        feature_range=list(FEATURE_RANGE),
        parts={name: list(colour) for name, colour in COLOURS.items()},
        most_upload=MOST_UPLOAD,
        options=option_schemas(studio.artist),
    )


@router.get("/example", response_class=Response, responses=file_of(["image/jpeg"]))
async def example() -> Response:
    """A public-domain portrait."""
    return Response(PORTRAIT.read_bytes(), media_type="image/jpeg")


@router.post("/draw", openapi_extra=upload_body("DrawForm"), **_GIVES_PICTURE)
async def draw_once(studio: Shared, request: Request, upload: Uploaded) -> Response:
    """Draws a photo, with the options in the query or the form, and keeps nothing."""
    asked = studio.check(upload.options)

    def job() -> bytes:
        settings = asked.settings()
        photo = studio.artist.read(upload.file, only_largest=settings.needs_only_largest)
        return asked.draw(photo, settings).encode(asked.format)

    content = await studio.workers.run(request.receive, asked.pixels(pixel_count(upload.file)), job)
    return Response(content, media_type=asked.media_type)


@router.post("/photos", status_code=201, openapi_extra=upload_body("PhotoForm"))
async def add_photo(
    studio: Shared,
    request: Request,
    upload: Uploaded,
    turn: Annotated[int, Query(ge=0, le=3, description="quarter turns, clockwise")] = 0,
) -> HeldPhoto:
    """Reads a photo and holds it for the calls below."""

    def job() -> HeldPhoto:
        source = np.rot90(read_image(upload.file), -turn) if turn else upload.file
        photo = studio.artist.read(source)
        return HeldPhoto.of(studio.store.put(photo), photo)

    return await studio.workers.run(request.receive, pixel_count(upload.file), job)


@router.get("/photos/{id}", response_class=Response, responses=file_of(["image/jpeg", "image/png"]))
async def get_photo(studio: Shared, request: Request, id: str, whole: bool = False) -> Response:
    """The upright photo: a JPEG small enough to show, or with `whole` a PNG of every pixel."""

    def job() -> Response:
        image = studio.store.get(id).image
        if whole:  # It is still a photo, so it gets no note that says it was generated.
            Image.fromarray(image).save(file := io.BytesIO(), "PNG", compress_level=1)
            return Response(file.getvalue(), media_type="image/png")
        small = affine.rescale(image, min(1, _SHOWN_SIDE / max(image.shape)))[0]
        return Response(encode(small, "jpg", {}), media_type="image/jpeg")

    return await studio.workers.run(request.receive, studio.store.pixels(id), job)


@router.delete("/photos/{id}", status_code=204)
async def forget_photo(studio: Shared, id: str) -> None:
    studio.store.drop(id)


@router.post("/photos/{id}/draw", openapi_extra=json_body("Options"), **_GIVES_PICTURE)
async def draw(studio: Shared, request: Request, id: str, options: Options) -> Response:
    """The picture's file."""
    asked = studio.check(options)

    def job() -> bytes:
        return asked.draw(studio.store.get(id), asked.settings()).encode(asked.format)

    content = await studio.workers.run(request.receive, asked.pixels(studio.store.pixels(id)), job)
    return Response(content, media_type=asked.media_type)


@router.post("/photos/{id}/preview", openapi_extra=json_body("Options"))
async def preview(studio: Shared, request: Request, id: str, options: Options) -> Preview:
    """The picture, with its faces and the flags that draw it again."""
    asked = studio.check(options)

    def job() -> Preview:
        photo = studio.store.get(id)
        return Preview.of(photo, asked.draw(photo, asked.settings()), asked)

    return await studio.workers.run(request.receive, asked.pixels(studio.store.pixels(id)), job)


@router.post("/photos/{id}/drag", openapi_extra=json_body("DragOptions"))
async def drag(studio: Shared, request: Request, id: str, options: Options) -> Preview:
    """A quick preview: that of the options, bent until one face's landmarks lie at `to`."""
    to, closeup = options.pop("to", None), options.pop("closeup", False) is True
    if not isinstance(to, list | dict):
        raise OptionError("to must be 17 [x, y], or those under one face's number")
    refuse_paths({"landmarks": to})
    asked = studio.check(options)

    def job() -> Preview:
        photo = studio.store.get(id)
        drag = Drag(asked.settings(), repr(options), to, closeup)
        return Preview.of(photo, studio.drags.follow(asked.model, photo, drag), asked)

    return await studio.workers.run(request.receive, asked.pixels(studio.store.pixels(id)), job)


@router.post("/variants", openapi_extra=json_body("Options"))
async def variants(studio: Shared, request: Request, options: Options) -> list[Variant]:
    """The seed and style of each picture on the `sheet` that these options draw."""
    asked = studio.check(options)

    def job() -> list[Variant]:
        varied = vary(asked.model, asked.settings(), asked.output["sheet"] or _USUAL_VARIANTS)
        return [Variant(seed=each.options["seed"], style=each.look.style) for each in varied]

    return await studio.workers.run(request.receive, 0, job)


@router.get(
    "/photos/{id}/parts", response_class=Response, responses=file_of(["image/png", "image/svg+xml"])
)
async def parts(
    studio: Shared,
    request: Request,
    id: str,
    kind: Literal["ids", "overlay", "svg"] = "ids",
    face: Annotated[str, Query(description=FACE_HELP)] = "all",
) -> Response:
    """Which part of a face each pixel shows."""

    def job() -> Response:
        parsing = studio.store.get(id).parse(face)
        if kind == "svg":
            return Response(parsing.svg(), media_type="image/svg+xml")
        content = parsing.encode() if kind == "ids" else parsing.encode_overlay()
        return Response(content, media_type="image/png")

    return await studio.workers.run(request.receive, 2 * studio.store.pixels(id), job)

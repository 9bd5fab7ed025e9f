"""The routes that say what can be asked for, hold uploads, and show a held photo."""

import io
from typing import Annotated, Literal

import numpy as np
from fastapi import Query, Response
from PIL import Image

from caricato.geometry import affine
from caricato.jobs.demo import PORTRAIT
from caricato.media.encode import encode
from caricato.media.images import pixel_count, read_image
from caricato.options import FACE_HELP
from caricato.studio.answers import Capabilities, HeldFile, HeldPhoto
from caricato.studio.openapi import gives, takes_upload
from caricato.studio.schema import MEDIA_TYPES
from caricato.studio.service import Called, Uploaded, new_router

_SHOWN_SIDE = 1600
router = new_router()


@router.get("/model")
async def capabilities(call: Called) -> Capabilities:
    """What can be asked for."""
    return Capabilities.of(call.artist)


@router.get("/example", **gives("jpg"))
async def example() -> Response:
    """A public-domain portrait."""
    return Response(PORTRAIT.read_bytes(), media_type=MEDIA_TYPES["jpg"])


@router.post("/photos", status_code=201, **takes_upload("PhotoForm"))
async def add_photo(
    call: Called,
    upload: Uploaded,
    turn: Annotated[int, Query(ge=0, le=3, description="quarter turns, clockwise")] = 0,
) -> HeldPhoto:
    """Reads a photo and holds it, to be drawn any number of times."""

    def job() -> HeldPhoto:
        photo = call.artist.read(np.rot90(read_image(upload.file), -turn) if turn else upload.file)
        return HeldPhoto.of(call.store.put(photo), photo)

    return await call.work(pixel_count(upload.file), job)


@router.get("/photos/{id}", **gives("jpg", "png"))
async def get_photo(call: Called, id: str, whole: bool = False) -> Response:
    """The upright photo: a JPEG small enough to show, or with `whole` a PNG of every pixel."""

    def job() -> Response:
        image = call.store.photo(id).image
        if whole:  # It is still a photo, so it gets no note that says it was generated.
            Image.fromarray(image).save(file := io.BytesIO(), "PNG", compress_level=1)
            return Response(file.getvalue(), media_type=MEDIA_TYPES["png"])
        small = affine.rescale(image, min(1, _SHOWN_SIDE / max(image.shape)))[0]
        return Response(encode(small, "jpg", {}), media_type=MEDIA_TYPES["jpg"])

    return await call.work(call.store.pixels(id), job)


@router.get("/photos/{id}/parts", **gives("png", "svg"))
async def parts(
    call: Called,
    id: str,
    kind: Literal["ids", "overlay", "svg"] = "ids",
    face: Annotated[str, Query(description=FACE_HELP)] = "all",
) -> Response:
    """Which part of a face each pixel shows."""

    def job() -> Response:
        parsing = call.store.photo(id).parse(face)
        if kind == "svg":
            return Response(parsing.svg(), media_type=MEDIA_TYPES["svg"])
        content = parsing.encode() if kind == "ids" else parsing.encode_overlay()
        return Response(content, media_type=MEDIA_TYPES["png"])

    return await call.work(2 * call.store.pixels(id), job)


@router.delete("/photos/{id}", status_code=204)
async def forget_photo(call: Called, id: str) -> None:
    call.store.drop(id)


@router.post("/files", status_code=201, **takes_upload("FileForm"))
async def add_file(call: Called, upload: Uploaded) -> HeldFile:
    """Holds a file, whose id can then be the value of an option that takes one."""
    return HeldFile(id=call.store.put(upload.file))


@router.delete("/files/{id}", status_code=204)
async def forget_file(call: Called, id: str) -> None:
    call.store.drop(id)

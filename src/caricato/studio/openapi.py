"""/openapi.json. Routes read their own bodies, so what they take is described here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from fastapi import FastAPI

from caricato.artist import Artist
from caricato.studio.answers import Error
from caricato.studio.schema import UPLOADED, option_schemas

Json = dict[str, Any]
_FILE = {"type": "string", "format": "binary"}
ERRORS: dict[int | str, Json] = {
    "4XX": {"model": Error, "description": "The request was refused."},
    "5XX": {"model": Error, "description": "The studio failed."},
}


def _named(schema: str) -> Json:
    return {"schema": {"$ref": f"#/components/schemas/{schema}"}}


def json_body(schema: str) -> Json:
    return {"requestBody": {"content": {"application/json": _named(schema)}}}


def upload_body(form: str) -> Json:
    content = {"multipart/form-data": _named(form), "application/octet-stream": {"schema": _FILE}}
    return {"requestBody": {"required": True, "content": content}}


def file_of(media_types: Iterable[str]) -> dict[int | str, Json]:
    content = {media_type: {"schema": _FILE} for media_type in media_types}
    return {200: {"description": "The file.", "content": content}}


def describe_options(app: FastAPI, artist: Artist) -> None:
    """Adds the schemas that the bodies name to the document, which FastAPI makes once and keeps."""
    options, document = option_schemas(artist), app.openapi()
    files = {name: options[name] | _FILE for name in UPLOADED}
    closeup = {"type": "boolean", "description": "give only the part around the dragged face"}
    to = options["landmarks"] | {"title": "To", "description": "where the landmarks are now"}
    document["components"]["schemas"] |= {
        "Options": _object(options),
        "DragOptions": _object(options | {"to": to, "closeup": closeup}, "to"),
        "PhotoForm": _object({"photo": _FILE}, "photo"),
        "DrawForm": _object({"photo": _FILE} | options | files, "photo"),
    }
    features = {"type": "array", "items": {"type": "string"}, "examples": [["nose=2"]]}
    in_query = options | {"feature": features, "face": {"type": "string"}}
    document["paths"]["/api/draw"]["post"]["parameters"] = [
        {"name": name, "in": "query", "description": options[name]["description"], "schema": schema}
        for name, schema in in_query.items()
        if name != "landmarks"
    ]


def _object(properties: Json, *required: str) -> Json:
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": required} if required else {})

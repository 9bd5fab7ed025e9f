"""Reading what a request sends: a JSON object, a raw file, or a multipart form."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json
from python_multipart.exceptions import FormParserError
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from caricato.studio.errors import RequestError
from caricato.studio.guard import MOST_UPLOAD
from caricato.studio.schema import OPTIONS


class _FormInMemory(MultiPartParser):
    spool_max_size = MOST_UPLOAD  # Past this, Starlette would write an upload to disk.


@dataclass(frozen=True)
class Upload:
    files: list[bytes]
    """The raw body, or the files of a form that are no option's value."""
    options: dict[str, Any]
    """From the query and the form. A file is its bytes."""

    @property
    def file(self) -> bytes:
        if len(self.files) != 1:
            raise RequestError("bad_request", f"the form needs one file, not {len(self.files)}")
        return self.files[0]


async def read_json(request: Request) -> dict[str, Any]:
    try:
        given = from_json(await request.body() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise RequestError("bad_request", f"the body is not JSON: {error}") from None
    if not isinstance(given, dict):
        raise RequestError("bad_request", "the body must be a JSON object of options")
    return {name: value for name, value in given.items() if value is not None}


async def read_upload(request: Request) -> Upload:
    fields: list[tuple[str, str | bytes]] = list(request.query_params.multi_items())
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return Upload([await request.body()], _options(fields))
    try:
        form = await _FormInMemory(request.headers, request.stream()).parse()
    except (MultiPartException, FormParserError) as error:
        raise RequestError("bad_request", f"the form is malformed: {error}") from None
    files = []
    for name, value in form.multi_items():
        if not isinstance(value, UploadFile):
            fields.append((name, value))
        elif name in OPTIONS:
            fields.append((name, await value.read()))
        elif value.filename or value.size:
            files.append(await value.read())
    await form.close()
    return Upload(files, _options(fields))


def _options(fields: Iterable[tuple[str, str | bytes]]) -> dict[str, Any]:
    """Options typed as on the command line, or as JSON. A field left blank is not given."""
    values: dict[str, list[Any]] = {}
    for name, value in fields:
        if value:
            values.setdefault(name.replace("-", "_"), []).append(value)
    return {name: _value(OPTIONS.get(name, {}), given) for name, given in values.items()}


def _value(field: dict[str, Any], given: list[Any]) -> Any:
    if field.get("type") != "string" and isinstance(given[-1], str):
        with suppress(ValueError):
            if isinstance(parsed := from_json(given[-1]), list | dict):
                return parsed
    return given if field.get("type") == "object" else given[-1]

"""Errors over HTTP: each has a status, a stable code for programs, and words for people."""

from __future__ import annotations

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from caricato import errors
from caricato.core.cancel import CancelledError

STATUSES = {
    "bad_option": 400,
    "bad_request": 400,
    "bad_font": 400,
    "cancelled": 400,
    "host_not_allowed": 403,
    "origin_not_allowed": 403,
    "gone": 404,
    "not_found": 404,
    "wrong_method": 405,
    "stalled": 408,
    "too_large": 413,
    "bad_picture": 422,
    "no_face": 422,
    "profile": 422,
    "bad_landmarks": 422,
    "cannot_draw": 422,
    "busy": 429,
    "bad_model": 500,
    "internal": 500,
}
_CODES: dict[type, str] = {
    errors.OptionError: "bad_option",
    errors.FontError: "bad_font",
    CancelledError: "cancelled",
    errors.LimitError: "too_large",
    errors.ImageError: "bad_picture",
    errors.NoFaceError: "no_face",
    errors.ProfileError: "profile",
    errors.LandmarkError: "bad_landmarks",
    errors.CaricatoError: "cannot_draw",
    errors.ModelError: "bad_model",
}
_HEADERS = {"busy": {"retry-after": "1"}, "stalled": {"connection": "close"}}


class RequestError(errors.CaricatoError):
    """A refusal that only HTTP has. Its code is one of `STATUSES`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def response(self) -> JSONResponse:
        body = {"error": str(self), "code": self.code}
        return JSONResponse(body, STATUSES[self.code], _HEADERS.get(self.code))


def answer_errors(app: FastAPI) -> None:
    async def answer(_: Request, error: Exception) -> JSONResponse:
        return _refusal(error).response()

    expected = (errors.CaricatoError, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, answer)


def _refusal(error: Exception) -> RequestError:
    match error:
        case RequestError():
            return error
        case errors.CaricatoError():
            code = next(_CODES[kind] for kind in type(error).__mro__ if kind in _CODES)
            return RequestError(code, str(error).replace("the picture: ", ""))
        case HTTPException():
            code = {404: "not_found", 405: "wrong_method"}.get(error.status_code, "bad_request")
            return RequestError(code, error.detail)
        case RequestValidationError():
            first = error.errors()[0]
            return RequestError("bad_option", f"{first['loc'][-1]}: {first['msg']}")
        case ClientDisconnect():
            return RequestError("cancelled", "the upload was cut off")
    return RequestError("internal", f"the studio failed ({type(error).__name__}); see its console")

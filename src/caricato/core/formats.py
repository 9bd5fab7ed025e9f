"""The version of each kind of file that users keep."""

from typing import Any

from caricato.errors import CaricatoError

VERSIONS = {"model": 1, "checkpoint": 2, "prepared set": 2, "recipe": 1, "settings": 1}


def check_version(kind: str, stored: dict[str, Any], error: type[CaricatoError]) -> None:
    """Raises `error` unless this release can open what was stored."""
    version = stored.get("format")
    if not isinstance(version, int) or version < 1:
        raise error(f"the {kind} has no format version")
    if version > VERSIONS[kind]:
        raise error(
            f"the {kind} has format {version}, and this caricato reads up to {VERSIONS[kind]}; "
            "upgrade caricato"
        )

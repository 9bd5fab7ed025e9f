"""`manifest.json`: what each file of a model is, how it was made, and on what terms."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from caricato.core.formats import VERSIONS, check_version
from caricato.errors import ModelError, naming
from caricato.media.files import write_bytes

FILE = "manifest.json"
SHIPPED = Path(__file__).with_name("shipped")


@dataclass(frozen=True)
class Entry:
    folder: Path
    file: str
    sha256: str
    size: int
    details: dict[str, Any]
    """What the code that runs it must know, such as a painter's styles."""
    runs: list[dict[str, Any]]
    """The recipe, settings and length of each training run behind it, oldest first."""
    data: list[dict[str, Any]]
    terms: str

    def read(self) -> bytes:
        path = self.folder / self.file
        try:
            content = path.read_bytes()
        except OSError as error:
            raise ModelError(f"{path}: {error.strerror}") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise ModelError(f"{path}: damaged; its hash is not the one in the manifest")
        return content

    def described(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "folder"}


def read_manifest(folder: Path) -> dict[str, Entry]:
    with naming(folder / FILE):
        try:
            stored = json.loads((folder / FILE).read_bytes())
            check_version("model", stored, ModelError)
            entries = {name: Entry(folder, **entry) for name, entry in stored["networks"].items()}
            if any(Path(entry.file).name != entry.file for entry in entries.values()):
                raise ModelError("it names a file outside its folder")
        except OSError as error:
            raise ModelError(f"{error.strerror}; a model is a folder from `export`") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"the manifest is damaged ({error})") from error
    return entries


def write_manifest(folder: Path, entries: dict[str, Entry]) -> None:
    networks = {name: entries[name].described() for name in sorted(entries)}
    text = json.dumps({"format": VERSIONS["model"], "networks": networks}, indent=1)
    write_bytes(folder / FILE, f"{text}\n".encode(), overwrite=True)


def entries_of(folder: Path | None) -> dict[str, Entry]:
    """The shipped networks, with those of a user's model in their place."""
    shipped = read_manifest(SHIPPED) if (SHIPPED / FILE).exists() or not folder else {}
    return shipped | (read_manifest(folder) if folder else {})

"""A request's options, checked, with the uploads that they name."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from caricato.errors import ImageError
from caricato.faces.photo import Photo, largest
from caricato.media.images import pixel_count
from caricato.settings import Settings
from caricato.studio.schema import UPLOADED, refuse_paths
from caricato.studio.store import Store, is_file_id


@dataclass(frozen=True)
class Given:
    """Checked options. Uploads stay in the store until they are needed."""

    store: Store
    options: Mapping[str, Any]
    ids: Mapping[str, str]
    """The options whose value is an upload: a file, or for `like` also a photo."""

    @classmethod
    def of(
        cls, store: Store, given: dict[str, Any], check: Callable[[Any], Mapping[str, Any]]
    ) -> Given:
        ids = {name: given[name] for name in UPLOADED if is_file_id(given.get(name))}
        if isinstance(given.get("like"), str):
            ids["like"] = given["like"]
        options = check(given | dict.fromkeys(ids, b""))
        refuse_paths({name: value for name, value in options.items() if name in given})
        return cls(store, options, ids)

    def with_files(self) -> dict[str, Any]:
        files = {n: self.store.file(id) if is_file_id(id) else None for n, id in self.ids.items()}
        return dict(self.options) | files

    def with_example(self, settings: Settings) -> Settings:
        """A photo that is held has been read already."""
        if (like := self.ids.get("like")) is None or is_file_id(like):
            return settings
        return replace(settings, example=largest(self.store.photo(like).faces).dense)

    def pixels(self) -> int:
        return sum(map(pixels_in, self.with_files().values()))


def pixels_in(value: object) -> int:
    """0 for what is no picture; if it should be one, drawing says so."""
    if isinstance(value, Photo):
        return value.image[..., 0].size
    try:
        return pixel_count(value) if isinstance(value, bytes) else 0
    except ImageError:
        return 0

"""The photos that the studio holds, in memory only."""

from __future__ import annotations

import secrets
import threading
from collections import OrderedDict

from caricato.portrait import Portrait
from caricato.studio.errors import RequestError

MOST_PHOTOS, MOST_BYTES = 64, 768_000_000


class PhotoStore:
    """Drops the photo used longest ago once it is full. Only its id, a secret, reaches a photo."""

    def __init__(self) -> None:
        self._portraits: OrderedDict[str, Portrait] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, portrait: Portrait) -> str:
        key = secrets.token_urlsafe(18)
        with self._lock:
            held = self._portraits
            held[key] = portrait
            while len(held) > MOST_PHOTOS or (len(held) > 1 and self._bytes() > MOST_BYTES):
                held.popitem(last=False)
        return key

    def get(self, key: str) -> Portrait:
        with self._lock:
            if key not in self._portraits:
                raise RequestError("gone", "the studio no longer holds this photo; upload it again")
            self._portraits.move_to_end(key)
            return self._portraits[key]

    def pixels(self, key: str) -> int:
        height, width = self.get(key).image.shape[:2]
        return width * height

    def drop(self, key: str) -> None:
        with self._lock:
            self._portraits.pop(key, None)

    def _bytes(self) -> int:
        return sum(
            portrait.image.nbytes + sum(face.maps.nbytes for face in portrait.faces)
            for portrait in self._portraits.values()
        )

"""What `--background` puts behind the people."""

from __future__ import annotations

from dataclasses import dataclass

from PIL import ImageColor

from caricato.core.errors import OptionError


@dataclass(frozen=True)
class Background:
    replaced: bool = False
    colour: tuple[int, ...] | None = None
    """RGB."""

    @property
    def transparent(self) -> bool:
        return self.replaced and self.colour is None


def read_background(given: str) -> Background:
    if given in ("keep", "transparent"):
        return Background(replaced=given != "keep")
    try:
        return Background(True, ImageColor.getrgb(given)[:3])
    except ValueError:
        raise OptionError(
            f"unknown background {given!r}; give keep, transparent, "
            "or a colour such as white or #ffd54f"
        ) from None

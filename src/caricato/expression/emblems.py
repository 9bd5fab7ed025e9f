"""The signs that comics put beside a face, which tell stickers apart at a thumbnail's size."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from caricato.core.arrays import Points
from caricato.expression.sketch import curve

_INK, _RED, _YELLOW, _BLUE, _VIOLET = "#2b2230", "#ef3b4f", "#ffc629", "#58bdf5", "#8f7bea"
_RIM = 0.065  # The ink round a sign. An emblem's square reaches from -1 to 1, with y down.
_SUPERSAMPLING = 4
_ROUND = np.linspace(0, 2 * np.pi, 97)


@dataclass(frozen=True)
class PenPath:
    line: Points
    width: float = 0
    """Of the pen. With none, the line is closed and filled."""


@dataclass(frozen=True)
class Emblem:
    colour: str
    paths: tuple[PenPath, ...]

    def render(self, side: int) -> Image.Image:
        """RGBA, `side` px square."""
        fine = side * _SUPERSAMPLING
        image = Image.new("RGBA", (fine, fine))
        draw = ImageDraw.Draw(image)
        for colour, rim in ((_INK, _RIM), (self.colour, 0)):
            for path in self.paths:
                line, radius = (path.line + 1) * fine / 2, (path.width / 2 + rim) * fine / 2
                if not path.width:
                    draw.polygon(line.ravel().tolist(), colour)
                draw.line(line.ravel().tolist(), colour, round(2 * radius))
                for point in line.tolist():
                    draw.circle(point, radius, colour)
        return image.reduce(_SUPERSAMPLING)


def _pen(width: float, *points: tuple[float, float]) -> PenPath:
    return PenPath(np.array(points), width)


def _filled(x: np.ndarray, y: np.ndarray, at: tuple[float, float], size: float) -> PenPath:
    return PenPath(size * np.stack([x, y], 1) + at)


def _heart(at: tuple[float, float], size: float) -> PenPath:
    y = np.cos(np.outer(_ROUND, (1, 2, 3, 4))) @ (-13, 5, 2, 1) / 16
    return _filled(np.sin(_ROUND) ** 3, y, at, size)


def _sparkle(at: tuple[float, float], size: float) -> PenPath:
    return _filled(0.85 * np.sin(_ROUND) ** 3, np.cos(_ROUND) ** 3, at, size)


def _star(at: tuple[float, float], size: float) -> PenPath:
    angles, reach = np.linspace(0, 2 * np.pi, 11) + 0.2, np.resize((1, 0.5), 11)
    return _filled(reach * np.sin(angles), -reach * np.cos(angles), at, size)


def _drop(at: tuple[float, float], size: float) -> PenPath:
    return _filled(0.85 * np.sin(_ROUND) * np.sin(_ROUND / 2), -np.cos(_ROUND), at, size)


def _z(at: tuple[float, float], size: float) -> PenPath:
    return PenPath(size * np.array([(-0.9, -1), (0.9, -1), (-0.9, 1), (0.9, 1)]) + at, 0.5 * size)


def _vein(x: int, y: int) -> PenPath:
    return PenPath(curve(*np.array([(0.24, 0.78), (0.36, 0.36), (0.78, 0.24)]) * (x, y)), 0.2)


_HOOK = np.linspace(-0.95 * np.pi, 0.3 * np.pi, 24)
_HOOK_LINE = np.stack([0.42 * np.cos(_HOOK), 0.34 * np.sin(_HOOK) - 0.44], 1)

HEARTS = Emblem(_RED, (_heart((0.24, -0.34), 0.66), _heart((-0.56, 0.56), 0.32)))
SPARKLES = Emblem(_YELLOW, (_sparkle((0.26, -0.22), 0.7), _sparkle((-0.55, 0.55), 0.36)))
STARS = Emblem(_VIOLET, (_star((0.26, -0.24), 0.64), _star((-0.54, 0.56), 0.36)))
DROPS = Emblem(_BLUE, (_drop((-0.3, -0.3), 0.6), _drop((0.45, 0.45), 0.44)))
SNORE = Emblem(_BLUE, (_z((0.36, -0.4), 0.4), _z((-0.5, 0.52), 0.28)))
ANGER = Emblem(_RED, (_vein(1, 1), _vein(1, -1), _vein(-1, 1), _vein(-1, -1)))
RAYS = Emblem(
    _YELLOW,
    (
        _pen(0.22, (-0.62, -0.1), (-0.4, -0.78)),
        _pen(0.22, (-0.16, 0.16), (0.52, -0.48)),
        _pen(0.22, (0.1, 0.62), (0.78, 0.42)),
    ),
)
EXCLAMATION = Emblem(
    _RED,
    (
        _pen(0.3, (-0.3, -0.76), (-0.36, 0.18)),
        _pen(0.32, (-0.4, 0.7), (-0.4, 0.7)),
        _pen(0.3, (0.48, -0.68), (0.26, 0.24)),
        _pen(0.32, (0.15, 0.74), (0.15, 0.74)),
    ),
)
QUESTION = Emblem(
    _VIOLET,
    (PenPath(np.vstack([_HOOK_LINE, (0.04, 0), (0, 0.2)]), 0.28), _pen(0.32, (0, 0.72), (0, 0.72))),
)

"""From wide colour and HDR to sRGB, for pictures and videos that are tagged by code points."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from caricato.core.arrays import Pixels

# The x and y of red, green and blue, by their code points in ITU-T H.273. White is D65.
_SRGB = (0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
_P3 = (0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
_PRIMARIES = {9: (0.708, 0.292, 0.17, 0.797, 0.131, 0.046), 11: _P3, 12: _P3}
_D65 = (0.3127, 0.329)
_PQ, _HLG = 16, 18
# Curves that are plain powers. Viewers show the television curves as they do sRGB's.
_GAMMAS = {8: 1.0, 17: 2.6}

_WHITE_NITS, _HLG_PEAK_NITS = 203, 1000  # As in ITU-R BT.2408.
_HLG_SYSTEM_GAMMA, _HLG_LUMINANCE = 1.2, np.array([[0.2627, 0.678, 0.0593]], np.float32)
_KNEE = 0.8  # HDR below this share of white is shown as it is; all above is eased into the rest.
_STRIP_PIXELS = 250_000
_LIGHT_STEPS = 65_535


@dataclass(frozen=True)
class ColourSpace:
    primaries: tuple[float, ...] = _SRGB
    hdr: int | None = None
    """The code point of PQ or HLG."""
    gamma: float | None = None
    """The power that gives light, where the curve is neither sRGB's nor HDR."""

    @classmethod
    def tagged(cls, primaries: int, transfer: int) -> ColourSpace:
        """From H.273 code points, as nclx, cICP and videos have. Unknown ones count as sRGB."""
        hdr = transfer if transfer in (_PQ, _HLG) else None
        return cls(_PRIMARIES.get(primaries, _SRGB), hdr, _GAMMAS.get(transfer))

    @classmethod
    def of_png(cls, chromaticity: tuple[float, ...] | None, gamma: float | None) -> ColourSpace:
        """From cHRM and gAMA. Editors write sRGB so, roughly; nonsense counts as sRGB too."""
        primaries = chromaticity[2:] if chromaticity else _SRGB
        # Real primaries span a triangle no smaller than a quarter of sRGB's.
        spans = np.linalg.det(np.c_[np.reshape(primaries, (3, 2)), np.ones(3)]) > 0.05
        if not spans or np.allclose(primaries, _SRGB, atol=0.01):
            primaries = _SRGB
        power = 1 / gamma if gamma and 0.2 < gamma <= 1 and abs(1 / gamma - 2.2) > 0.1 else None
        return cls(primaries, None, power)

    def to_srgb(self, values: np.ndarray) -> Pixels:
        """Converts RGB of uint8 or uint16, height × width × 3."""
        curve = _curve(self.hdr, self.gamma, np.iinfo(values.dtype).max)
        matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(self.primaries))
        result, rows = np.empty(values.shape, np.uint8), _STRIP_PIXELS // values.shape[1] + 1
        for top in range(0, len(values), rows):
            light = curve.take(values[top : top + rows])
            if self.hdr == _HLG:
                gain = cv2.pow(cv2.transform(light, _HLG_LUMINANCE), _HLG_SYSTEM_GAMMA - 1)
                light *= (gain * (_HLG_PEAK_NITS / _WHITE_NITS))[..., None]
            light = cv2.transform(light, matrix)
            if self.hdr:
                _ease_highlights(light)
            steps = (light.clip(0, 1) * _LIGHT_STEPS + 0.5).astype(np.uint16)
            result[top : top + rows] = _srgb_levels().take(steps)
        return result


SRGB = ColourSpace()


def _to_xyz(primaries: tuple[float, ...]) -> np.ndarray:
    x, y = np.reshape([*primaries, *_D65], (4, 2)).T
    xyz = np.array([x, y, 1 - x - y])
    return xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3] / y[3])


@lru_cache(maxsize=8)
def _curve(hdr: int | None, gamma: float | None, top: int) -> np.ndarray:
    """Light for each stored value: 1 is white, or for HLG the scene's peak (ITU-R BT.2100)."""
    signal = np.linspace(0, 1, top + 1)
    if hdr == _PQ:
        root = signal ** (1 / 78.84375)
        share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
        light = share * 10_000 / _WHITE_NITS
    elif hdr == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, bright)
    elif gamma:
        light = signal**gamma
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return light.astype(np.float32)


@lru_cache(maxsize=1)
def _srgb_levels() -> np.ndarray:
    """The nearest sRGB level to each step of light."""
    borders = _curve(None, None, 2 * 255)[1::2]
    return np.searchsorted(borders, np.linspace(0, 1, _LIGHT_STEPS + 1)).astype(np.uint8)


def _ease_highlights(light: np.ndarray) -> None:
    """Dims a pixel's channels together, so that sunlit skin keeps its hue."""
    peak = np.maximum(np.maximum(light[..., 0], light[..., 1]), light[..., 2]).clip(_KNEE)
    over = peak - _KNEE
    light *= ((_KNEE + over / (1 + over / (1 - _KNEE))) / peak)[..., None]

"""The filters that studies are made with. Maps are float32, height × width (× channel)."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.geometry import affine
from caricato.geometry.blend import ramp


def ratios(light: np.ndarray) -> np.ndarray:
    """L* on a scale of ratios, so that dark skin and cloth get the lines that pale ones do."""
    return np.log(light + 14)


def blur(x: np.ndarray, sigma: float) -> np.ndarray:
    if sigma < 5:
        return cv2.GaussianBlur(x, (0, 0), sigma)
    small = cv2.resize(x, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / 4), x.shape[1::-1])


def mix(a: np.ndarray, b: np.ndarray, share: np.ndarray) -> np.ndarray:
    return a + (b - a) * (share[..., None] if a.ndim > share.ndim else share)


def moved(x: np.ndarray, right: float, down: float) -> np.ndarray:
    return affine.transform(x, affine.shifting(right, down), x.shape[::-1])


def mean_over(x: np.ndarray, weights: np.ndarray, sigma: float) -> np.ndarray:
    """The local mean of `x` where `weights` are, carried on past their edge."""
    weights = weights + 1e-4
    if x.ndim == 2:
        return blur(x * weights, sigma) / blur(weights, sigma)
    return blur(x * weights[..., None], sigma) / blur(weights, sigma)[..., None]


def snapped(mask: np.ndarray, lab: np.ndarray) -> np.ndarray:
    """A rough mask whose border has moved to where the colours on its two sides change over."""
    inner, outer = (mean_over(lab, side**4, 5) for side in (blur(mask, 2), 1 - blur(mask, 2)))
    apart = inner - outer
    lean = ((lab - (inner + outer) / 2) * apart).sum(2) / ((apart**2).sum(2) + 150)
    return ramp(blur(blur(mask, 3) + 0.65 * lean.clip(-0.5, 0.5), 2.2), 0.36, 0.64)


def depth(mask: np.ndarray) -> np.ndarray:
    """Pixels from a mask's border, finer than whole ones and positive inside, up to about four."""
    soft = blur(mask, 1.7).clip(0.003, 0.997)
    return np.log(soft / (1 - soft))


def gradient(x: np.ndarray) -> np.ndarray:
    return np.dstack([cv2.Sobel(x, -1, *axis, scale=1 / 8) for axis in ((1, 0), (0, 1))])


def slope(x: np.ndarray) -> np.ndarray:
    """The steepness of a map, per pixel."""
    return np.linalg.norm(gradient(x), axis=2)


def flattened(lab: np.ndarray, tolerance: float, passes: int) -> np.ndarray:
    """Without differences under about `tolerance`, and with its edges where they were."""
    for _ in range(passes):
        lab = cv2.bilateralFilter(lab, 7, tolerance, 3)
    return lab


class Flow:
    """The direction in which edges and strands run (Kang et al., Coherent Line Drawing, 2007)."""

    def __init__(self, light: np.ndarray, sigma: float, steps: int, stride: float) -> None:
        dx, dy = cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)
        # Faint strands have nearly as much say as a strong edge beside them.
        say = 1 / np.sqrt(dx * dx + dy * dy + 25)
        angle = np.arctan2(blur(2 * dx * dy * say, sigma), blur((dx * dx - dy * dy) * say, sigma))
        self.across = np.dstack([np.cos(angle / 2), np.sin(angle / 2)])
        self.grid = affine.grid(*light.shape[::-1])
        along = self.across[..., ::-1] * np.array([-1, 1], np.float32)
        self.path = []
        for heading in (along, -along):
            where = self.grid
            for step in range(1, steps + 1):
                where = where + stride * heading
                self.path.append((where, float(np.exp(-1.5 * (step / steps) ** 2))))
                ahead = cv2.remap(along, where, None, cv2.INTER_NEAREST)
                agrees = ahead[..., :1] * heading[..., :1] + ahead[..., 1:] * heading[..., 1:]
                heading = ahead * np.sign(agrees)

    def combed(self, x: np.ndarray) -> np.ndarray:
        """Averaged along the flow."""
        total = x + sum(weight * _at(x, where) for where, weight in self.path)
        return total / (1 + sum(weight for _, weight in self.path))

    def valleys(self, x: np.ndarray, reach: float) -> np.ndarray:
        """How much darker each place is than what lies `reach` pixels to either side."""
        return self.combed(sum(self.sides(x, reach)) / 2 - x)

    def sides(self, x: np.ndarray, reach: float) -> list[np.ndarray]:
        return [_at(x, self.grid + way * self.across) for way in (reach, -reach)]


def _at(x: np.ndarray, where: np.ndarray) -> np.ndarray:
    return cv2.remap(x, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

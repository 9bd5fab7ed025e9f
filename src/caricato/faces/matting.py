"""From the cutter's coarse logits to a matte that follows the photo's own edges.

Near an edge, opacity is taken to be linear in a pixel's colour, with coefficients that change
slowly from place to place. They are found on a coarse grid, and hold at any resolution.
"""

from __future__ import annotations

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.geometry.blend import ramp

# Lengths are in face sizes, and areas in their squares.
_FIRM_BAND, _HAIR_BAND = 0.045, 0.15  # How far colour may move an edge.
_WAVERING = 2.0  # How many times further it may where the network is unsure.
_NEARBY = 0.09  # How far from an edge the colours of its two sides are gathered.
_LOOSE = 0.4  # How deep into hair the ground may show.
_LEAST_PIECE, _LEAST_HOLE = 0.6, 0.015
_MOSTLY = 0.35
_SURE = 3.0  # As a logit.
_FIRM, _NEIGHBOURS = 4.0, 0.9  # The most that a neighbour's logit counts for, and their weight.
_NOISE = 5.0  # Differences of colour that mean nothing, in levels of 255.
# Gaps between the two sides' colours, in their deviations, where trust in colour is none and full.
_TELLING = (1.2, 4.5)
_STRAY = (-4.6, -3.0)  # Logits between which a line in the ground may first pass for a stray hair.
_STEEPNESS = 4.0  # Of an edge that colour says nothing about, across its band.
_FIRM_GAIN = 1.7  # Anything but hair has a harder edge than its blurred colours suggest.
_SAMPLED = 2  # How many colours are picked along the reach that they are gathered over.
_PAIRS = np.array([(0, 1, 2), (1, 3, 4), (2, 4, 5)])


def chance(logits: np.ndarray) -> np.ndarray:
    """A sigmoid whose tails reach 0 and 1."""
    return (0.5 + 0.52 * np.tanh(logits / 2)).clip(0, 1)


def settled(logits: np.ndarray, reach: float) -> np.ndarray:
    """Logits in which a doubtful spur or notch follows what is round it, and a sure one stays."""
    coarse = cv2.GaussianBlur(cv2.pyrDown(logits.clip(-_FIRM, _FIRM)), (0, 0), reach / 2)
    return logits + _NEIGHBOURS * cv2.pyrUp(coarse, dstsize=logits.shape[::-1])


def lumps(logits: np.ndarray, reach: float) -> np.ndarray:
    """From 0 to 1: what sticks out and is less than twice `reach` wide."""
    inward = cv2.distanceTransform((logits > 0).view(np.uint8), cv2.DIST_L2, 5)
    outward = cv2.distanceTransform((inward < reach).view(np.uint8), cv2.DIST_L2, 5)
    return ramp(outward, reach, reach + 2)


def filled_at(logits: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """Logits without the holes that lie mostly on a mask."""
    count, ids = cv2.connectedComponents((logits < 0).view(np.uint8), connectivity=4)
    shares = np.bincount(ids[solid], minlength=count) / np.bincount(ids.ravel()).clip(1)
    shares[np.concatenate([ids[0], ids[-1], ids[:, 0], ids[:, -1]])] = 0
    return np.where(shares[ids] > _MOSTLY, np.abs(logits), logits)


def tidied(logits: np.ndarray, face: np.ndarray, size: float, loose: bool) -> np.ndarray:
    """Logits without doubtful holes, and with only the piece that holds most of the mask `face`.

    `size` is the face's, in cells. With `loose`, large and certain pieces stay too, such as legs
    below a table.
    """

    def pieces(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        count, ids = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)
        areas = np.bincount(ids.ravel(), minlength=count)
        means = np.bincount(ids.ravel(), logits.ravel(), count) / np.maximum(areas, 1)
        return ids, areas / size**2, means

    logits = np.where(face, np.maximum(logits, 2 * _SURE) if loose else logits, logits)
    ids, areas, means = pieces(logits > 0)
    kept = (areas > _LEAST_PIECE) & (means > 0.7 * _SURE) & loose
    kept[np.bincount(ids[face & (ids > 0)], minlength=1).argmax()], kept[0] = True, False
    ids, areas, means = pieces(~kept[ids])
    filled = (areas < _LEAST_HOLE) | (means > -0.7 * _SURE)
    filled[np.concatenate([ids[0], ids[-1], ids[:, 0], ids[:, -1]])], filled[0] = False, True
    return np.where(filled[ids], 1, -1).astype(np.float32) * np.abs(logits)


def coefficients(logits: np.ndarray, hair: np.ndarray, colours: Pixels, size: float) -> np.ndarray:
    """For each cell, float32 (r, g, b, offset): opacity is `opacity` of these and a pixel.

    `hair` is the chance of hair, `colours` the photo, and `size` the face's, all in cells.
    """
    near_hair = cv2.dilate(hair, np.ones((2 * round(0.1 * size) + 1,) * 2, np.uint8))
    hairy = (2.5 * cv2.GaussianBlur(near_hair, (0, 0), 0.04 * size)).clip(0, 1)
    logits = logits - _ground_in_hair(logits, hair, colours, size)
    band = np.maximum(size * (_FIRM_BAND + hairy * (_HAIR_BAND - _FIRM_BAND)), 1.5)
    # From -1 outside the band to 1 inside it. Where the network wavers, the band is wider.
    place = signed_distance(logits) / band
    sure = (0.25 + np.abs(logits) / _SURE).clip(np.abs(place) / _WAVERING, np.abs(place))
    place = np.copysign(sure, place).clip(-1, 1)
    result = np.zeros((*logits.shape, 4), np.float32)
    result[..., 3] = 0.5 + _STEEPNESS * place
    cells = np.nonzero(np.abs(place) < 1)
    if not len(cells[0]):
        return result
    at, cubed = place[cells], place * place * place
    inner, inner_spread = _side(colours, cubed.clip(0), cells, _NEARBY * size)
    outer, outer_spread = _side(colours, (-cubed).clip(0), cells, _NEARBY * size)
    # Fisher's discriminant, scaled to run from 0 on the outer colour to 1 on the inner one.
    slope = _solved(inner_spread + outer_spread, inner - outer)
    gap = np.sqrt((slope * (inner - outer)).sum(0).clip(1e-6))
    slope /= gap**2
    # Each side's own variation should not show as opacity.
    low, high = (
        (1.3 * np.sqrt(((side * slope).sum(1) * slope).sum(0).clip(0)) + 0.04).clip(max=0.3)
        for side in (outer_spread, inner_spread)
    )
    gain = (_FIRM_GAIN + hairy[cells] * (1 - _FIRM_GAIN)) / (1 - low - high)
    middle = (slope * outer).sum(0) + (1 + low - high) / 2
    trust = np.interp(gap, _TELLING, (0, 1)) * (1 - cubed[cells] ** 2)
    trust *= np.interp(logits[cells], _STRAY, (0, 1))
    result[cells] = np.column_stack(
        [
            *(trust * gain * slope),
            0.5 - trust * gain * middle + (1 - trust) * _STEEPNESS * at + 0.12 * trust * at,
        ]
    )
    result[_specks(opacity(result, colours), size)] = 0, 0, 0, -1
    return result


def opacity(coefficients: np.ndarray, colours: Pixels) -> np.ndarray:
    linear = np.einsum("...i,...i->...", coefficients[..., :3], colours.astype(np.float32))
    return (linear + coefficients[..., 3]).clip(0, 1)


def _specks(alpha: np.ndarray, size: float) -> np.ndarray:
    """The cells round small pieces that following the colours has set adrift."""
    near = cv2.dilate((alpha > 0.2).view(np.uint8), np.ones((3, 3), np.uint8))
    _, ids = cv2.connectedComponents(near, connectivity=4)
    areas = np.bincount(ids.ravel(), alpha.ravel())
    return (areas < min(_LEAST_PIECE * size**2 / 2, areas.max()))[ids.astype(int)] & (ids > 0)


def _ground_in_hair(
    logits: np.ndarray, hair: np.ndarray, colours: Pixels, size: float
) -> np.ndarray:
    """How much to lower the logits of loose hair where the ground shows through it."""
    outside = logits < -_SURE
    depth = cv2.distanceTransform((~outside).view(np.uint8), cv2.DIST_L2, 3) / (_LOOSE * size)
    cells, result = np.nonzero((depth < 1) & (logits > -1) & (hair > 0.1)), np.zeros_like(logits)

    def distance(weights: np.ndarray) -> np.ndarray:
        mean, spread = _side(colours, weights, cells, _LOOSE * size)
        offset = colours[cells].T - mean
        return np.sqrt((_solved(spread, offset) * offset).sum(0).clip(0))

    if len(cells[0]):
        from_ground, from_hair = (
            distance(outside),
            distance(np.square(hair * hair) * (logits > _SURE)),
        )
        evidence = (from_hair - 2 * from_ground - 1).clip(0, 1)
        result[cells] = 1.5 * _SURE * evidence * (2 - 2 * depth[cells]).clip(0, 1)
    return result


def _side(
    colours: Pixels, weights: np.ndarray, cells: tuple[np.ndarray, ...], reach: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean and covariance of the colours near some cells, which are the last axis."""
    # They change slowly, so a sample of the cells is enough.
    step = max(1, int(reach / _SAMPLED))
    picked = np.s_[step // 2 :: step, step // 2 :: step] if min(weights.shape) > step else np.s_[:]
    weights = weights[picked].astype(np.float32)
    red, green, blue = cv2.split(colours[picked].astype(np.float32) - 128)
    firsts = [weights * channel for channel in (red, green, blue)]
    seconds = [firsts[0] * red, firsts[0] * green, firsts[0] * blue]
    seconds += [firsts[1] * green, firsts[1] * blue, firsts[2] * blue]
    window = (2 * round(1.2 * reach / step) + 1,) * 2
    sums = cv2.blur(cv2.blur(cv2.merge([weights, *firsts, *seconds]), window), window)
    sums = sums[
        tuple((at // step).clip(max=n - 1) for at, n in zip(cells, weights.shape, strict=True))
    ]
    moments = np.ascontiguousarray(sums.T[1:]) / np.maximum(sums[:, 0], 1e-6)
    mean = moments[:3]
    return mean + 128, moments[3:][_PAIRS] - mean * mean[:, None]


def _solved(spread: np.ndarray, offset: np.ndarray) -> np.ndarray:
    """Each cell's offset over its spread and the noise. LAPACK is slow at so many small systems."""
    (a, b, c), (_, d, e), (_, _, f) = spread + _NOISE**2 * np.eye(3, dtype=np.float32)[..., None]
    adjugate = np.array(
        [d * f - e * e, c * e - b * f, b * e - c * d, a * f - c * c, b * c - a * e, a * d - b * b]
    )
    determinant = a * adjugate[0] + b * adjugate[1] + c * adjugate[2]
    return (adjugate[_PAIRS] * offset).sum(1) / np.maximum(determinant, _NOISE**6)


def signed_distance(logits: np.ndarray) -> np.ndarray:
    """Cells from where the logits are 0, positive inside, and exact to part of a cell near it."""
    inside = (logits > 0).view(np.uint8)
    inward, outward = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (inside, 1 - inside))
    distance = (inward - outward).clip(-1e4, 1e4) + (0.5 - inside).astype(np.float32)
    # The last bit of cv2.magnitude varies from call to call, and the picture would with it.
    slope = np.hypot(*(cv2.Sobel(logits, -1, x, 1 - x, scale=1 / 8) for x in (0, 1)))
    exact = (logits / (slope + 1e-3)).clip(-1, 1)
    return cv2.GaussianBlur(np.where(np.abs(distance) < 1, exact, distance), (0, 0), 0.8)

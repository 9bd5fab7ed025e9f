"""Figure maps: whose each pixel of a picture is, and which region of that person."""

from __future__ import annotations

from enum import IntEnum

import cv2
import numpy as np

from caricato.core import landmarks, parts
from caricato.core.arrays import Pixels, Points
from caricato.geometry import affine
from caricato.geometry.box import Box

NOBODY, MAYBE_SOMEONE, SOMEONE, UNKNOWN = 0, 253, 254, 255
"""Owners other than n + 1, the person of face n. Only UNKNOWN may be one of those persons."""


class Region(IntEnum):
    NONE = 0
    FACE = 1
    """With the ears."""
    HAIR = 2
    HEADWEAR = 3
    BARE = 4
    """Skin below the head."""
    CLOTHES = 5
    BODY = 6
    """Bare or clothed."""
    HEAD = 7
    """Skin, hair or headwear."""
    ANY = 8


# Levels in the frame of a face's box, where the brows are at -1 and the chin is at 1.
_EYES, _EAR_LOBES = -0.5, 0.3
_WIDEST_HAT = 3.4
# In sizes of the face.
_EAR_WIDTH, _RIM = 0.17, 0.06
_CLEAR = 0.01  # The rim taken to be free of passers-by, in heights of the person.
# Distances from the colour of a face's skin, in its deviations.
_LIKE_SKIN, _UNLIKE_SKIN = 2.2, 4.5


def one_person(regions: np.ndarray) -> np.ndarray:
    """The figure map of a data set that labels one person, and no passers-by."""
    person = regions != Region.NONE
    rows = np.flatnonzero(person.any(1))
    passers_by = ~_grown(person, _CLEAR * len(rows))
    passers_by[: rows[0] if len(rows) else 0] = False
    return np.dstack([np.where(passers_by, MAYBE_SOMEONE, person), regions]).astype(np.uint8)


def tell_face(figures: np.ndarray, points: Points, ids: np.ndarray) -> None:
    """Tells the face of `one_person` from their other skin, by its dense landmarks and parts."""
    regions, box, face = figures[..., 1], Box.around(points), _face(ids)
    head = face | _skull(face, regions == Region.HAIR, box) & ~_lower_face(points, box, ids.shape)
    regions[head & (regions == Region.BARE)] = Region.FACE


def add_person(
    figures: np.ndarray, owner: int, image: Pixels, points: Points, ids: np.ndarray, given: bool
) -> None:
    """Fills in the regions of one owner of a figure map, from the parts `ids` of their face.

    Parts that are `given` by a data set also correct the owners.
    """
    owners, regions = figures[..., 0], figures[..., 1]
    box, face, hair = Box.around(points), _face(ids), ids == parts.HAIR
    rim = _RIM * box.size
    missed = _broad(hair & (owners != owner), rim) | hair & (owners == UNKNOWN)
    owners[missed & np.isin(owners, (NOBODY, MAYBE_SOMEONE, UNKNOWN))] = owner if given else UNKNOWN
    owners[face if given else face & np.isin(owners, (MAYBE_SOMEONE, UNKNOWN))] = owner
    person = owners == owner
    rest = person & ~face & ~hair
    hair |= rest & ~_broad(rest, rim) & _grown(hair, rim) & ~_grown(face, rim)

    across, down = _frame(box, ids.shape)
    distance = _distance_from_skin(image, ids == parts.SKIN)
    bare, skull = distance < _LIKE_SKIN, _skull(face, hair, box)
    found = np.full_like(owners, Region.BODY)
    found[bare], found[distance > _UNLIKE_SKIN] = Region.BARE, Region.CLOTHES
    hat = rest & ~hair & (down < _EYES) & (np.abs(across) < _WIDEST_HAT) & ~bare
    if hat.sum() > 0.3 * box.size**2:  # A hood or a brim may reach any way down.
        found[(down < 0.8) & (np.abs(across) < _WIDEST_HAT) & ~bare] = Region.ANY
    if not given:
        found[(ids == parts.UNKNOWN) | _grown(hair, 2 * rim)] = Region.ANY
    head = skull & ~_lower_face(points, box, ids.shape)
    found[head | hat] = Region.HEAD
    found[head & bare] = Region.FACE
    if given:
        found[hat & (distance > _UNLIKE_SKIN)] = Region.HEADWEAR
    found[face], found[hair] = Region.FACE, Region.HAIR
    regions[person] = found[person]


def _face(ids: np.ndarray) -> np.ndarray:
    return (ids > parts.BACKGROUND) & (ids < parts.HAIR)


def _frame(box: Box, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    grid = affine.grid(shape[1], shape[0], affine.invert(box.matrix))
    return grid[..., 0], grid[..., 1]


def _skull(face: np.ndarray, hair: np.ndarray, box: Box) -> np.ndarray:
    """Where whatever belongs to the person is head: round face and hair, down to the ear lobes."""
    across, down = _frame(box, face.shape)
    upper = down < _EAR_LOBES
    known = (face | hair) & upper & (np.abs(across) < _WIDEST_HAT)
    hull = np.zeros(face.shape, np.uint8)
    if known.any():
        cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(known.view(np.uint8))), 1)
    return upper & _grown(hull > 0, _EAR_WIDTH * box.size)


def _lower_face(points: Points, box: Box, shape: tuple[int, ...]) -> np.ndarray:
    """Where what is not face is something held before it, such as a hand."""
    inside = np.zeros(shape, np.uint8)
    cv2.fillPoly(inside, [points[landmarks.JAW[2:-2]].round().astype(np.int32)], 1)
    return ~_grown(inside == 0, _RIM * box.size)


def _distance_from_skin(image: Pixels, skin: np.ndarray) -> np.ndarray:
    """How far each pixel's colour is from those of `skin`; in a grey picture, neither way."""
    colours = cv2.cvtColor(cv2.blur(image, (3, 3)), cv2.COLOR_RGB2LAB).astype(np.float32)
    own = colours[skin]
    if len(own) < 10 or np.abs(own[:, 1:].mean(0) - 128).max() < 6:
        return np.full(skin.shape, (_LIKE_SKIN + _UNLIKE_SKIN) / 2, np.float32)
    # A neck is darker than a face, so lightness counts for less than its spread says.
    spread = np.cov(own.T) + np.diag([200, 2, 2])
    whitened = (colours - own.mean(0)) @ np.linalg.cholesky(np.linalg.inv(spread))
    return cv2.medianBlur(np.linalg.norm(whitened, axis=2).astype(np.float32), 5)


def _grown(mask: np.ndarray, reach: float) -> np.ndarray:
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3) <= reach


def _broad(mask: np.ndarray, width: float) -> np.ndarray:
    """A mask less its parts that are thinner than `width`."""
    return mask & _grown(~_grown(~mask, width / 2), width)

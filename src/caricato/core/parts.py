"""The parts of a face, by class id. Left is the image's left."""

import numpy as np

from caricato.errors import OptionError

COLOURS = {
    "background": (0, 0, 0),
    "skin": (244, 196, 148),
    "left_brow": (46, 160, 67),
    "right_brow": (160, 214, 60),
    "left_eye": (32, 108, 230),
    "right_eye": (70, 208, 235),
    "nose": (250, 140, 30),
    "upper_lip": (225, 45, 75),
    "inner_mouth": (255, 238, 90),
    "lower_lip": (240, 115, 200),
    "hair": (118, 72, 180),
}
PARTS = tuple(COLOURS)
PALETTE = np.array(list(COLOURS.values()), np.uint8)
BACKGROUND, SKIN, HAIR = 0, 1, 10
UNKNOWN = 255
"""In a model-labelled map, where the model was unsure. Training skips it."""
BROWS, EYES, LIPS = (2, 3), (4, 5), (7, 9)
NOSE, INNER_MOUTH = 6, 8

MIRRORED = np.array([0, 1, 3, 2, 5, 4, 6, 7, 8, 9, 10], np.uint8)
"""The id that each id becomes in a mirrored picture."""


def part_id(name: str) -> int:
    if name not in PARTS:
        raise OptionError(f"unknown part {name!r}; the parts are {', '.join(PARTS)}")
    return PARTS.index(name)

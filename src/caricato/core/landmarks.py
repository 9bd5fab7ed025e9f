"""The dense landmarks used inside, and the papers' 17 among them.

The dense set is iBUG's 68 points followed by five along the hairline. Left is the image's left.
"""

import numpy as np

COUNT = 73

JAW = np.arange(0, 17)
LEFT_BROW, RIGHT_BROW = np.arange(17, 22), np.arange(22, 27)
NOSE = np.arange(27, 36)
LEFT_EYE, RIGHT_EYE = np.arange(36, 42), np.arange(42, 48)
LIPS, INNER_LIPS = np.arange(48, 60), np.arange(60, 68)
HAIRLINE = np.arange(68, 73)
IBUG = np.arange(68)
CONTOUR = np.concatenate([JAW, HAIRLINE[::-1]])

PUBLIC = np.array([70, 0, 8, 16, 17, 21, 22, 26, 36, 39, 42, 45, 30, 51, 48, 57, 54])
"""Where the papers' 17 landmarks are in the dense set."""

MIRRORED = np.concatenate(
    [
        JAW[::-1],
        RIGHT_BROW[::-1],
        LEFT_BROW[::-1],
        [27, 28, 29, 30, 35, 34, 33, 32, 31],
        [45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40],
        [54, 53, 52, 51, 50, 49, 48, 59, 58, 57, 56, 55],
        [64, 63, 62, 61, 60, 67, 66, 65],
        HAIRLINE[::-1],
    ]
)
"""The order that keeps left on the left once the points are mirrored."""

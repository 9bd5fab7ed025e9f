"""Names for the arrays that cross module borders."""

from typing import TypeAlias

import numpy as np

Pixels: TypeAlias = np.ndarray
"""uint8, height × width × 3 (RGB) or 4 (RGBA)."""

Points: TypeAlias = np.ndarray
"""float, count × 2, as (x, y). The centre of the top left pixel is (0, 0)."""

Affine: TypeAlias = np.ndarray
"""float, 2 × 3: maps (x, y, 1) to (x, y)."""

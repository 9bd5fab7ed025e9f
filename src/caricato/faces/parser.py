"""Parts from the parsing paper's network, for a model that has one."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from caricato.core.arrays import Pixels
from caricato.faces.face import Face, likeliest
from caricato.geometry import affine, lens
from caricato.geometry.view import View
from caricato.media.images import flatten
from caricato.weights.model import Model


def read(model: Model, image: Pixels, face: Face) -> Callable[[np.ndarray], np.ndarray]:
    """What stands in for the face's own `parts_at`."""
    view = View.square(face.frame, model.details("parser")["size"])
    chances = model.run("parser", crops=flatten(view.cut(image, lens.FILL))[None])[0][0]
    return lambda where: likeliest(chances, cv2.transform(where, affine.invert(view.matrix)))

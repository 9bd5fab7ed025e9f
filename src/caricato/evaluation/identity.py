"""dlib's face recogniser, from the `identity` extra."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path

import dlib
import numpy as np

from caricato.core.arrays import Pixels
from caricato.faces.face import Face

_FIVE = [45, 42, 36, 39, 33]  # Eye corners and the base of the nose, in dlib's order.


class Recogniser:
    def __init__(self) -> None:
        # Found without importing the package, which needs the retired pkg_resources.
        package = find_spec("face_recognition_models")
        assert package and package.origin
        weights = (
            Path(package.origin).with_name("models") / "dlib_face_recognition_resnet_model_v1.dat"
        )
        self.network = dlib.face_recognition_model_v1(str(weights))

    def __call__(self, image: Pixels, face: Face) -> np.ndarray:
        five = dlib.points(
            [dlib.point(x, y) for x, y in face.dense[_FIVE].round().astype(int).tolist()]
        )
        shape = dlib.full_object_detection(dlib.rectangle(0, 0, 1, 1), five)
        return np.array(self.network.compute_face_descriptor(image, shape))

"""How a face looks to ImageNet's ResNet-50, which no painter is trained against."""

from __future__ import annotations

import numpy as np
import torch

from caricato.core.arrays import Pixels
from caricato.engine.layers import signed
from caricato.engine.resnet import ResNet
from caricato.faces.face import Face
from caricato.geometry.view import View


class Looks:
    def __init__(self) -> None:
        # Other weights would give other figures.
        self.network = ResNet((3, 4, 6, 3), bottleneck=True, weights="a1_in1k").eval()
        self.network.load_pretrained()

    @torch.no_grad()
    def __call__(self, image: Pixels, face: Face) -> np.ndarray:
        """A unit vector, from the face alone, so that framing and size do not count."""
        crop = torch.from_numpy(View.square(face.frame, 160, zoom=1.4).cut(image))
        features = self.network(signed(crop[None]))[-1].mean((0, 2, 3))
        return (features / features.norm()).numpy()

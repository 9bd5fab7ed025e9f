import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def awkward():
    return Path(__file__).parents[1] / "awkward"


@pytest.fixture(scope="session")
def clean(awkward):
    return np.asarray(Image.open(awkward / "clean.png").convert("RGB"))


@pytest.fixture(scope="session")
def saved():
    def saved(image, format, **options):
        file = io.BytesIO()
        image.save(file, format, **options)
        return file.getvalue()

    return saved


@pytest.fixture(scope="session")
def error():
    """The mean difference of two pictures, in levels."""
    return lambda a, b: np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


@pytest.fixture(scope="session")
def chunk():
    """Makes a PNG chunk, with a wrong checksum if it is to be damaged."""

    def chunk(name, data, damaged=False):
        check = zlib.crc32(name + data) ^ damaged
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", check)

    return chunk

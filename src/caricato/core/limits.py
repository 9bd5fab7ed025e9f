"""Sizes past which an input is refused before any work is done."""

MAX_PIXELS = 256_000_000  # The largest phone cameras save 200 megapixels.
MAX_SIDE = 32_000  # OpenCV's remap addresses pixels with 16 bits.
MIN_SIZE, MAX_SIZE = 16, 16_384
MAX_ANIMATION_SIZE = 2048
MAX_VARIANTS = 64
MAX_FACES = 200
MAX_TEXT_BYTES = 1_000_000
MAX_CAPTION = 400  # In characters; also of a poster's title and of each name.
MAX_FONT_BYTES = 100_000_000
MIN_PEOPLE, MAX_PEOPLE = 2, 40  # On a poster.

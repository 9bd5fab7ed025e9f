"""Choosing how each head is exaggerated, and the warp that does it."""

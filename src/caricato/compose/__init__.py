"""Framing a picture, and putting its layers together."""

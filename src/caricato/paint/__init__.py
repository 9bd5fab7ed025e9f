"""Painting a picture in a style."""

"""Landmarks, parts, limits and errors: the words that every other folder uses."""

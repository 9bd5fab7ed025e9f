"""Scores for parsing, landmarks and drawings."""

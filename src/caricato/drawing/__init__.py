"""Exaggerating, painting and composing."""

"""Giving a face an expression, before it is exaggerated and painted."""

"""Data set layouts, prepared sets and weak pairs."""

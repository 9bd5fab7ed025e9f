"""The two papers' methods as written, each to be read beside its text."""

"""Finding and reading faces."""

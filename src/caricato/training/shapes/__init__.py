"""Statistics of what artists do to faces."""

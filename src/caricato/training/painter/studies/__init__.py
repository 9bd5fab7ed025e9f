"""Studies: photos drawn slowly by rule, part by part, for the painter to learn from."""

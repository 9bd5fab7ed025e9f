"""The styles that are drawn as shapes and strokes, and not painted."""

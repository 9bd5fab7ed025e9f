"""The network that repaints a warped photo in a named style."""

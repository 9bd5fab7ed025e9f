"""The network that doubles a painted picture."""

"""The network that proposes face boxes."""

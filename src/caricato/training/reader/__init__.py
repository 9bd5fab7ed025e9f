"""The network that reads a face's parts, landmarks and outline."""

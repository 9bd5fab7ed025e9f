"""The manifest, ONNX sessions and the shipped files."""

"""Boxes, crops, masks and warps, shared by training and drawing."""

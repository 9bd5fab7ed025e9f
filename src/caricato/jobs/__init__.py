"""Whole jobs, built from the pipeline's stages: batches, sheets, animations and video."""

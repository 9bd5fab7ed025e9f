"""Recipes, losses, the training loop, synthesis and export."""

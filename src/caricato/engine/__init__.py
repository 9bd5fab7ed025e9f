"""What every network's training shares: the loop, checkpoints, recipes, export and layers."""

"""Make mazes."""

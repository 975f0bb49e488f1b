"""Load, generate, solve and save mazes."""

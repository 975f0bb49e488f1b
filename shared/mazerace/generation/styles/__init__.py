"""The styles of maze, one a module, and the loops that any of them can have."""

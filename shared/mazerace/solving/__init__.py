"""Find the way through a maze."""

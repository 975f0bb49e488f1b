"""The tour: fixed levels that teach the game, and then test it."""

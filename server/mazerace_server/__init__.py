"""The authority: it holds the maze and the clock, and decides moves, sight, hints and places."""

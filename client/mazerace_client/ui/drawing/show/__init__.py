"""What is shown round a race: its card, its playback, its podium, and the like."""

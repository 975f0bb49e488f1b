"""The headless player, the screens that sit on it, and the commands."""

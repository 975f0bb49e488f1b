"""Races as they are stored, and played back."""

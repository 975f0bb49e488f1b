"""Racers with nobody at the keys."""

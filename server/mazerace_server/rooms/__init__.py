"""Rooms and the people in them. Nothing here does I/O or reads a clock."""

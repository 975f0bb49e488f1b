"""Racers with nobody at the keys. A bot file imports what it needs from here."""

from mazerace.game.actions import Action
from mazerace.maze import Direction

__all__ = ["Action", "Direction"]

"""The games that can be played in a maze, one a module."""

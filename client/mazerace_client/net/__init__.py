"""Reach a server, stay connected, and move at its pace."""

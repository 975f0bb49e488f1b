"""A reader for each form of maze that is written as text."""

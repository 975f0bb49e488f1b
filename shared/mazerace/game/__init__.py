"""The rule book. Nothing here does I/O or reads a clock: it is told the time."""

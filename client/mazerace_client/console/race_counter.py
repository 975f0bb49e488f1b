"""Show how many of the arena's races have been run."""

import sys
import time

import click

_FIRST_AFTER = 0.3  # seconds
_EVERY_IN_A_LOG = 10  # seconds


class RaceCounter:
    """On standard error: one line that changes on a terminal, and elsewhere a new line now and then."""

    def __init__(self, races: int) -> None:
        self._races = races
        self._on_terminal = bool(sys.stderr and sys.stderr.isatty())
        self._began = time.monotonic()
        self._due = _FIRST_AFTER
        self._shown = ""

    def show(self, done: int) -> None:
        if (seconds := time.monotonic() - self._began) < self._due:
            return
        line = f"Racing: {done} of {self._races} done in {seconds:.0f} s. Ctrl-C gives the results so far."
        if self._on_terminal:
            click.echo(f"\r{line}", nl=False, err=True)
            self._shown, self._due = line, seconds + 0.1
        else:
            click.echo(line, err=True)
            self._due = seconds + _EVERY_IN_A_LOG

    def close(self) -> None:
        if self._shown:
            click.echo(f"\r{' ' * len(self._shown + '^C')}\r", nl=False, err=True)

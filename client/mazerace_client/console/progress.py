"""A progress bar for work that turns out to be long."""

import sys
import time

import click

from mazerace.work import Work, finish

_BAR_DELAY = 0.4  # Seconds before a bar is worth its flicker.
_BAR = 20


def with_progress[T](label: str, work: Work[T]) -> T:
    """Run `work`, showing how far it is if standard error is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        return finish(work)
    due, shown = time.monotonic() + _BAR_DELAY, ""

    def show(share: float) -> None:
        nonlocal shown
        line = f"{label} [{'#' * int(share * _BAR):.<{_BAR}}] {share:4.0%}"
        if line != shown and time.monotonic() >= due:
            shown = line
            click.echo(f"\r{line}", nl=False, err=True)

    try:
        return finish(work, show)
    finally:
        if shown:
            click.echo(f"\r{' ' * len(shown)}\r", nl=False, err=True)

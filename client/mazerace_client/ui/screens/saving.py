"""Save a replay, from whichever screen shows it."""

from typing import Any

from mazerace_client.ui.screens.screen import Screen


async def save_replay(screen: Screen[Any], file: bytes) -> None:
    if screen.context.machine:
        name = await screen.context.machine.save_replay(file)
        screen.notify(f"Saved. Anyone can watch it with: mazerace replay {name}", good=True)

"""The keys of a map, on whichever screen shows one."""

from functools import partial

from mazerace.maze import DIRECTIONS, OFFSETS
from mazerace_client.ui.drawing.board.map_view import MapView
from mazerace_client.ui.screens.screen import KeyAction


def map_actions(view: MapView, with_arrows: bool = False) -> list[KeyAction]:
    """`with_arrows` is for a screen on which the arrows have nothing else to do."""
    actions = [KeyAction("zoom", "zoom", view.zoom)]
    for prefix in ("", "pan_") if with_arrows else ("pan_",):
        names = tuple(prefix + direction.name.lower() for direction in DIRECTIONS)
        label, group = "pan" if len(actions) == 1 else "", (names[3], names[0], names[1], names[2])
        for name, offset in zip(names, OFFSETS, strict=True):
            actions.append(KeyAction(name, label if name == names[0] else "", partial(view.camera.pan, *offset), group))
    return actions

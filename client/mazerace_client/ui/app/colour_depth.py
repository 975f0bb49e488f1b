"""How many colours a terminal has, by its name and its environment."""

from collections.abc import Mapping

from prompt_toolkit.output import ColorDepth

from mazerace_client.ui.drawing.colours import has_full_colour


def colour_depth(term: str, environment: Mapping[str, str]) -> ColorDepth:
    if environment.get("NO_COLOR") or term.startswith("vt") or term.endswith(("-mono", "-m")):
        return ColorDepth.DEPTH_1_BIT
    if term in ("linux", "ansi", "eterm-color") or term.endswith(("-16color", "-color")):
        return ColorDepth.DEPTH_4_BIT
    return ColorDepth.DEPTH_24_BIT if has_full_colour(term, environment) else ColorDepth.DEPTH_8_BIT

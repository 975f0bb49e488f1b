"""What is drawn on top of the maze: things, flags and rivals."""

from collections.abc import Collection

from mazerace.game.things import BOX, COIN, FLAG, FOOTPRINT
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.theme import COLOURS, THING_TILES, Tile

_SEEN_ONLY = (COIN, BOX)  # Without memory these go dark again. The rest are known through any fog.


def track_tile(slot: int) -> int:
    return Tile.TRACK + slot % COLOURS


def marks_of(view: RaceView, time: int, sight: Collection[int]) -> dict[int, int]:
    """Later marks hide earlier ones on the same square."""
    marks: dict[int, int] = {}
    for kind, traces in view.traces.items():
        tile = THING_TILES.get(kind, Tile.UNKNOWN)
        # Footprints show only on what can be seen now, and there may be many more of them than that.
        squares = (sight if len(sight) < len(traces) else traces) if kind == FOOTPRINT else traces
        for square in squares:
            if (trace := traces.get(square)) and time < (trace.until or 0):
                if kind != FOOTPRINT:
                    marks[square] = tile
                elif square in sight:
                    marks[square] = tile + view.entrants[trace.racer or 0].slot % COLOURS
    is_shut = time < view.terms.opens_at or (view.running and bool(view.task.goals) and not view.task.finishes)
    flag = Tile.SHUT if is_shut else Tile.EXIT
    for square, kind in view.known.things.items():
        if view.rules.memory or kind not in _SEEN_ONLY or square in sight:
            marks[square] = flag if kind == FLAG else THING_TILES.get(kind, Tile.UNKNOWN)
    return marks | dict.fromkeys(view.known.exits, flag)


def rival_marks(view: RaceView) -> dict[int, int]:
    """A hunter is never hidden behind another racer."""
    order = sorted(view.rivals, key=view.task.avoid.__contains__) if view.task.avoid else view.rivals
    return {
        view.rivals[racer]: (Tile.HUNTER if racer in view.task.avoid else Tile.RIVAL) + view.entrants[racer].slot
        for racer in order
    }

"""The maze of a race that is over, with its tracks."""

from collections.abc import Iterable

from mazerace.game.packed_maze import unpack_bits
from mazerace.game.things import FLAG
from mazerace.maze import OFFSETS
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.fixture_marks import fixture_marks
from mazerace_client.ui.drawing.board.race_scenes import figures_of
from mazerace_client.ui.drawing.board.scene import START, WAY, Scene
from mazerace_client.ui.drawing.theme import colour_number


def result_scene(view: RaceView) -> Scene:
    assert view.open_maze and view.results
    results, maze = view.results, view.results.maze
    things = {thing.square: thing.kind for thing in results.things}
    return Scene(
        rows=maze.rows,
        cols=maze.cols,
        tiles=view.open_maze,
        focus=view.square,
        things=things | {view.start: START} | dict.fromkeys(maze.exits, FLAG),
        fixtures=fixture_marks(view, view.open_maze, time=None),
        figures=figures_of(view, {} if view.you is None else {view.you: view.square}),
        finished={racer for racer, result in enumerate(results.racers) if result.outcome.time is not None},
    )


def tracks_of(view: RaceView, racers: Iterable[int]) -> list[bytes]:
    """These racers' in turn, and then the shortest way."""
    assert view.results
    count, tracks = len(view.known.squares), []
    for racer in racers:
        who, trodden = view.entrants[racer], unpack_bits(view.results.racers[racer].trail, count)
        tracks.append(trodden.replace(b"\1", bytes([colour_number(who.slot, who.team) + 1])))
    way, strides = bytearray(count), [down * view.known.cols + right for down, right in OFFSETS]
    square = view.start
    way[square] = WAY
    for step in view.results.way:
        entered = (square + strides[step % len(strides)]) % count
        square = view.known.portals.get(entered, entered)
        way[entered] = way[square] = WAY
    return [*tracks, bytes(way)]

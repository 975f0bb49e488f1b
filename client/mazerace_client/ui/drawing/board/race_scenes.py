"""The scene of a race, from what one viewer has been told of it."""

from collections.abc import Collection, Mapping, Sequence

from mazerace.game.modes import MODES
from mazerace.game.things import BOX, COIN, FLAG, FOOTPRINT
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.fixture_marks import fixture_marks, links_near
from mazerace_client.ui.drawing.board.scene import HINT, SHUT_FLAG, Figure, Part, Scene
from mazerace_client.ui.drawing.theme import colour_number

_SEEN_ONLY = (COIN, BOX)  # Without memory these go dark again. The rest are known through any fog.
REACHES = {"hard": 1.8, "medium": 2.8, "easy": 4.2, "torch": 7.5, "flare": 9, "off": 4.2}  # squares


def fogged_scene(
    view: RaceView, square: int, time: int, hint: Sequence[int] = (), notes: Sequence[str] | None = None
) -> Scene:
    """Through the fog of the viewer's own racer, who is on `square`. `notes` are as for `figures_of`."""
    known, sight = view.known, view.sight(square)
    is_all_lit = len(sight) == len(known.squares)
    lit = {*sight, *view.lantern_light()} if view.lanterns and not is_all_lit else sight
    own = {} if view.you is None else {view.you: square}
    return Scene(
        rows=known.rows,
        cols=known.cols,
        tiles=known.squares,
        focus=square,
        things=dict.fromkeys(hint, HINT) | _things(view, time, sight),
        fixtures=fixture_marks(view, known.squares, time, lit),
        links=links_near(view, square),
        footprints={} if is_all_lit else _footprints(view, time, sight),
        figures=lanterns_of(view, view.lanterns) + figures_of(view, view.rivals | own, notes),
        finished=_finished(view),
        lit=None if is_all_lit else lit,
        reach=REACHES[view.fog],
        memory=view.rules.memory,
        is_in_danger=view.task.danger > 1 and view.running,
    )


def open_scene(
    view: RaceView, focus: int, time: int, notes: Sequence[str] | None = None, lantern: int | None = None
) -> Scene:
    """For a viewer who has been shown the whole maze. `lantern` is the square of its own, if it has one."""
    assert view.open_maze
    own = {} if lantern is None or view.you is None else {view.you: lantern}
    return Scene(
        rows=view.known.rows,
        cols=view.known.cols,
        tiles=view.open_maze,
        focus=focus,
        things=_things(view, time, sight=None),
        fixtures=fixture_marks(view, view.open_maze, time),
        figures=lanterns_of(view, view.lanterns | own, is_flying=bool(own)) + figures_of(view, view.rivals, notes),
        finished=_finished(view),
        reach=view.terms.lantern_reach + 2 if own else 0,
    )


def lanterns_of(view: RaceView, squares: Mapping[int, int], is_flying: bool = False) -> list[Figure]:
    figures = []
    for racer, square in squares.items():
        who, is_you = view.entrants[racer], is_flying and racer == view.you
        figures.append(Figure(racer, square, who.slot, colour_number(who.slot, who.team), "lantern", is_you))
    return figures


def figures_of(
    view: RaceView, squares: dict[int, int], notes: Sequence[str] | None = None, with_finishers: bool = False
) -> list[Figure]:
    """Hunters come after runners and you come last, so as not to be hidden. Rivals who are home would hide the flag.

    `notes` are what the mode says of each racer, where the standings do not tell.
    """
    hunters, figures = MODES[view.rules.mode].hunters, []
    for racer, square in squares.items():
        who, standing = view.entrants[racer], view.standings[racer]
        note = notes[racer] if notes else standing.note
        part: Part = who.kind
        if note in hunters:
            part = "minotaur" if note == hunters[0] else "hunter"
        elif racer in view.task.avoid:  # The standings come a moment after the task.
            part = "hunter"
        if with_finishers or racer == view.you or standing.status != "finished":
            figures.append(Figure(racer, square, who.slot, colour_number(who.slot, who.team), part, racer == view.you))
    return sorted(figures, key=lambda figure: (figure.is_you, figure.part in ("minotaur", "hunter")))


def _finished(view: RaceView) -> set[int]:
    finished = {racer for racer, standing in enumerate(view.standings) if standing.status == "finished"}
    return finished | {view.you} if view.finish and view.you is not None else finished


def _things(view: RaceView, time: int, sight: Collection[int] | None) -> dict[int, str]:
    things = {
        square: kind
        for kind, traces in view.traces.items()
        if kind != FOOTPRINT
        for square, trace in traces.items()
        if time < (trace.until or 0)
    }
    is_shut = time < view.terms.opens_at or (view.running and bool(view.task.goals) and not view.task.finishes)
    flag = SHUT_FLAG if is_shut and not view.terms.banking else FLAG
    for square, kind in view.known.things.items():
        if view.rules.memory or kind not in _SEEN_ONLY or sight is None or square in sight:
            things[square] = flag if kind == FLAG else kind
    return things | dict.fromkeys(view.known.exits, flag)


def _footprints(view: RaceView, time: int, sight: Collection[int]) -> dict[int, int]:
    """They show only on what can be seen now, and there may be many more of them than that."""
    traces, footprints = view.traces.get(FOOTPRINT, {}), {}
    for square in sight if len(sight) < len(traces) else traces:
        if (trace := traces.get(square)) and time < (trace.until or 0) and square in sight:
            who = view.entrants[trace.racer or 0]
            footprints[square] = colour_number(who.slot, who.team)
    return footprints

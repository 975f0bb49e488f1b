"""How a twist's fixtures show in a scene."""

from collections.abc import Collection, Mapping

from mazerace.game.fixtures import GATE, PLATE, PORTAL, POST, SHIFTER, Fixture
from mazerace.game.placing import apart
from mazerace.game.terrain import KNOWN_WALL, UNSEEN
from mazerace.game.twists.shifting import WARNING
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board import scene
from mazerace_client.ui.drawing.board.scene import Link, Mark

_LINK_SHOWS = 3  # From this many squares away.


def fixture_marks(
    view: RaceView, tiles: bytes | bytearray, time: int | None, sight: Collection[int] | None = None
) -> dict[int, Mark]:
    """`time` is None once the walls have stopped. Without memory, posts and shifting walls show only in `sight`."""
    known, marks = view.known, {}
    pairs = _pairs(known.fixtures)
    is_about_to_shift = time is not None and time > 0 and -time % view.terms.shift_every < WARNING
    for square, fixture in known.fixtures.items():
        is_shut = tiles[square] == KNOWN_WALL
        if fixture.kind == GATE:
            marks[square] = Mark(scene.OPEN_GATE if fixture.is_on else GATE, pairs.get(square, 0))
        elif fixture.kind in (PORTAL, PLATE):
            marks[square] = Mark(fixture.kind, pairs.get(square, 0))
        elif tiles[square] == UNSEEN or not (view.rules.memory or sight is None or square in sight):
            continue
        elif fixture.kind == SHIFTER and is_about_to_shift:
            marks[square] = Mark(scene.OPENING if is_shut else scene.SHUTTING)
        elif fixture.kind == SHIFTER:
            marks[square] = Mark(SHIFTER if is_shut else scene.SHIFTED)
        elif fixture.kind == POST and fixture.points is not None:
            marks[square] = Mark(scene.LIT_POST)
            # The arrow lies further on, since whoever reads a post is standing on it.
            for onward in known.follow(square, bytes([fixture.points] * 2))[-1:]:
                marks.setdefault(onward, Mark(scene.ARROWS[fixture.points]))
        else:
            marks[square] = Mark(fixture.kind)
    return marks


def until_warning_changes(view: RaceView, time: int) -> int:
    to_shift = -time % view.terms.shift_every
    return to_shift - WARNING + 1 if to_shift >= WARNING else max(to_shift, 1)


def links_near(view: RaceView, square: int) -> list[Link]:
    """From each portal or plate that is close by, to its twin or its gate. The nearest is first."""
    fixtures, cols = view.known.fixtures, view.known.cols
    near = [f for f in fixtures.values() if apart(cols, f.square, square) <= _LINK_SHOWS]
    near.sort(key=lambda fixture: apart(cols, fixture.square, square))
    pairs = _pairs(fixtures) if near else {}
    return [Link(fixture.square, fixture.to, pairs[fixture.square]) for fixture in near if fixture.to is not None]


def _pairs(fixtures: Mapping[int, Fixture]) -> dict[int, int]:
    """A number for each pair of squares that belong together."""
    numbers: dict[int, int] = {}
    for square, fixture in sorted(fixtures.items()):
        if fixture.to is not None and square not in numbers:
            numbers[square] = numbers[fixture.to] = len(numbers) // 2
    return numbers

"""Where the parts of a round's results go: the maze, the table, the vote and the notes."""

from typing import NamedTuple

from mazerace_client.ui.drawing.board.painter import Painter
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import Area
from mazerace_client.ui.drawing.show import vote_cards

_TABLE_WIDTH = 39
_BANNER_HEIGHT = 4
_LEAST_PICTURE = 11  # lines. Less of a maze than this tells nothing, and the map shows it whole.
_LEAST_ROWS = 6  # Of the table, before the vote's cards give up their room.


class Layout(NamedTuple):
    """The notes go at the bottom of `table`."""

    table: Area
    picture: Area | None = None
    banner: Area | None = None


def room_for_cards(area: Area, rows: int) -> Area | None:
    """At the bottom, with a line left under them for the prompt, and one for the chat."""
    spare = area.height - min(rows, max(_LEAST_ROWS, area.height // 3)) - 3
    if spare < vote_cards.LEAST_HEIGHT or area.width < vote_cards.LEAST_WIDTH:
        return None
    height = min(max(spare - 2, vote_cards.LEAST_HEIGHT), vote_cards.MOST_HEIGHT)
    return area.trim(top=area.height - height - 2, bottom=2)


def lay_out(area: Area, painter: Painter, scene: Scene, rows: int, notes: int, wants_banner: bool) -> Layout:
    """`notes` is how many lines they take across the whole area."""
    rest = rows + 1 + notes
    beside, above = area.trim(right=_TABLE_WIDTH + 2), area.trim(bottom=rest)
    size_beside, size_above = painter.largest_size(scene, beside), painter.largest_size(scene, above)
    is_tall = not painter.fits(scene, size_above, above) or 2 * rows > area.height or size_beside > size_above
    if is_tall and area.width >= 2 * _TABLE_WIDTH and area.height >= _LEAST_PICTURE:
        width = min(painter.extent(scene, size_beside)[0], beside.width)
        area = area.column(width + 2 * _TABLE_WIDTH)
        return Layout(table=area.trim(left=width + 1, right=1), picture=area._replace(width=width))
    banner = _BANNER_HEIGHT if wants_banner and above.height >= 2 * _LEAST_PICTURE + _BANNER_HEIGHT else 0
    above = above.trim(top=banner + 1)
    whole = painter.extent(scene, painter.largest_size(scene, above))[1]
    height = min(whole, above.height)
    if height < min(whole, _LEAST_PICTURE):
        return Layout(table=area.trim(left=1, right=1))
    if wants_banner and above.height - height >= _BANNER_HEIGHT:
        banner = _BANNER_HEIGHT
    area = area.middle(area.width, banner + height + rest + 2)
    return Layout(
        table=area.trim(top=banner + height + 1, left=1, right=1),
        picture=area.trim(top=banner)._replace(height=height),
        banner=area._replace(height=banner - 1) if banner else None,
    )

"""The vote: a card for each game, with its picture and who has chosen it."""

from mazerace.protocol.messages import RoomState, SeatInfo
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.show.game_picture import game_scene
from mazerace_client.ui.drawing.theme import colour_number
from mazerace_client.ui.drawing.widgets import draw_box, racer_label
from mazerace_client.wording import game_name, short

LEAST_HEIGHT, MOST_HEIGHT = 11, 17
LEAST_WIDTH = 72
_WIDEST_CARD = 70


class VoteCards:
    def __init__(self) -> None:
        self._boards = Board(), Board()

    def draw(self, canvas: Canvas, area: Area, room: RoomState, race: int) -> None:
        """`race` is the number of the race that is being voted on."""
        styles, own = canvas.styles, _own_seat(room)
        canvas.write(area, [_heading(canvas, room)], 0.5)
        width = min(area.width // 2 - 1, _WIDEST_CARD, 4 * area.height)
        area = area.trim(top=1).column(2 * width + 2)
        for index, (board, rules) in enumerate(zip(self._boards, room.options, strict=False)):
            card = Area(area.x + index * (width + 2), area.y, width, area.height)
            inside = draw_box(canvas, card, style=styles.accent if own.vote == index else styles.dim)
            canvas.write(card, [_label(canvas, room, index)], 0.5)
            scene = game_scene(rules, race, own.slot or 0, colour_number(own.slot or 0, own.team))
            board.draw(canvas, inside.trim(bottom=1), scene, time=0)
            voters = _voters(canvas, [seat for seat in room.seats if seat.vote == index], inside.width)
            canvas.write(inside.trim(top=inside.height - 1), [voters], 0.5)


def vote_lines(canvas: Canvas, room: RoomState, width: int) -> list[Line]:
    """For where there is no room for cards. Side by side if they fit."""
    if not room.options:
        return []
    lines = [_heading(canvas, room), *(_label(canvas, room, index) for index in range(len(room.options)))]
    line = [span for item in lines for span in item]
    return [line] if canvas.width(line) <= width else lines


def _own_seat(room: RoomState) -> SeatInfo:
    return next(seat for seat in room.seats if seat.seat == room.you)


def _heading(canvas: Canvas, room: RoomState) -> Line:
    return [("Vote for the last round:" if room.round + 1 == room.rules.rounds else "Vote:", canvas.styles.dim)]


def _label(canvas: Canvas, room: RoomState, index: int) -> Line:
    """The viewer's own vote stands out."""
    votes, arrow = sum(seat.vote == index for seat in room.seats), "←" if index == 0 else "→"
    name = game_name(room.options[index])
    style = canvas.styles.chosen if index == _own_seat(room).vote else canvas.styles.accent
    return [(f" {arrow} ({votes}) {name} " if votes else f" {arrow} {name} ", style)]


def _voters(canvas: Canvas, seats: list[SeatInfo], width: int) -> Line:
    """By name if that fits, and otherwise by glyph."""
    named = [racer_label(canvas, f"{short(seat.name)} ", seat.slot, team=seat.team)[0] for seat in seats]
    if canvas.width(named) <= width:
        return named
    return [racer_label(canvas, "", seat.slot, team=seat.team)[0] for seat in seats]

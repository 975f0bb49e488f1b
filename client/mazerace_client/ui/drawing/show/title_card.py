"""The card before a round of a party: the game's name and picture, and the viewer's own part in it."""

from collections.abc import Sequence

from mazerace.game.rules import in_full
from mazerace.protocol.race_view import RaceView
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.letters import draw_largest
from mazerace_client.ui.drawing.show.game_picture import game_scene
from mazerace_client.ui.drawing.theme import colour_number

_LEAST_PICTURE, _MOST_PICTURE = 7, 22  # lines


def draw_title_card(canvas: Canvas, area: Area, board: Board, view: RaceView, lines: Sequence[Line]) -> None:
    styles = canvas.styles
    below = [part for line in lines for part in canvas.wrap(line, area.width - 2)]
    title = 10 if area.height >= 42 else 5 if area.height >= 26 else 3
    picture = min(area.height - title - len(below) - 4, _MOST_PICTURE)
    picture = picture if picture >= _LEAST_PICTURE else 0
    area = area.middle(area.width, title + picture + len(below) + 4)
    draw_largest(canvas, Area(area.x, area.y + 1, area.width, title), view.rules.mode.upper(), styles.accent)
    if picture:
        who = view.entrants[view.you or 0]
        scene = game_scene(
            in_full(view.rules),
            view.number,
            slot=who.slot,
            colour=colour_number(who.slot, who.team),
            you="M" if view.task.chase else "@",
            tag="" if view.you is None else "you",
        )
        board.draw(canvas, Area(area.x, area.y + title + 2, area.width, picture), scene, time=0)
    canvas.write(area.trim(top=min(title + picture + 3, max(area.height - len(below), 0))), below, 0.5)

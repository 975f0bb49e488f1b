"""The podium, revealed place by place: third, second, and then first."""

from collections.abc import Sequence
from typing import NamedTuple

from mazerace_client.ui.drawing.board.effects import GOLDEN
from mazerace_client.ui.drawing.board.paints import PAGE, paint, paints_for
from mazerace_client.ui.drawing.board.picture import Picture, cells_of
from mazerace_client.ui.drawing.board.scene import Part
from mazerace_client.ui.drawing.board.sprite_art import CROWN
from mazerace_client.ui.drawing.board.sprites import figure_sprite, sprite
from mazerace_client.ui.drawing.canvas import FRAME, Area, Canvas, Line
from mazerace_client.ui.drawing.letters import dots_of

LEAST_HEIGHT, MOST_HEIGHT = 8, 26
REVEALED_AFTER = 3000

_EACH_PLACE = 1000
_RISE_TIME = 350
_HOP_TIME = 220
_CONFETTI_TIME = 4000
_CONFETTI_PAINTS = "bygmlc"
_METALS = {1: "Yyo", 2: "WsS", 3: "hoO"}  # The paints of a step's top, its body and its number.


class Winner(NamedTuple):
    place: int
    colour: int
    part: Part
    lines: Sequence[Line]  # Written under the step.


def draw_podium(canvas: Canvas, area: Area, winners: Sequence[Winner], time: int) -> None:
    """`winners` come best first, and `time` counts from the start of the reveal. Equal places stand equally high."""
    if not canvas.theme.motion:
        time = REVEALED_AFTER + _CONFETTI_TIME
    if time < REVEALED_AFTER + _CONFETTI_TIME:
        canvas.again_in(FRAME)
    width = min(area.width // 3, 18 if area.height < 20 else 28)
    steps = area.trim(bottom=2)
    picture = Picture(steps.width, bytes([PAGE]) * (steps.width * steps.height * 2))
    _draw_confetti(picture, winners, time - REVEALED_AFTER + _EACH_PLACE - _RISE_TIME)
    shown = []
    for index, (winner, position) in enumerate(zip(winners, (1, 0, 2), strict=False)):
        left = (area.width - 3 * width) // 2 + position * width
        since = time - (2 - index) * _EACH_PLACE
        if since >= 0:
            _draw_step(picture, left + 1, width - 2, winner, since)
            shown.append((winner, Area(area.x + left, area.y, width, area.height), since >= _RISE_TIME))
    if canvas.theme.has_pixels:
        paints = paints_for(canvas.styles, "castle", False)
        for line in range(steps.height):
            canvas.put(steps.x, steps.y + line, cells_of(picture.pairs(0, 2 * line, steps.width), paints))
    for winner, column, has_risen in shown:
        if not canvas.theme.has_pixels:
            height = max(steps.height * (4 - winner.place) // 4, 1)
            block: Line = [("█" * (width - 2), canvas.styles.style(canvas.theme.colour(winner.colour)))]
            canvas.write(column.trim(top=steps.height - height), [block] * height, 0.5)
        if has_risen:
            canvas.write(column.trim(top=steps.height), winner.lines, 0.5)


def _draw_step(picture: Picture, left: int, width: int, winner: Winner, since: int) -> None:
    times = 2 if picture.height >= 40 else 1
    side = 7 * times if picture.height >= 18 else 5
    crown = 3 * times if picture.height >= 20 else 0
    tallest = picture.height - side - crown - (2 * times if picture.height >= 24 else 0)
    height = round(tallest * (4.5 - winner.place) / 3.5 * min(since / _RISE_TIME, 1))
    top, (shine, metal, shade) = picture.height - height, map(paint, _METALS[winner.place])
    picture.fill(left, top, width, height, metal)
    picture.fill(left, top, width, 1, shine)
    picture.fill(left + width - 1, top + 1, 1, height, shade)
    number = [row.replace("#", _METALS[winner.place][2]) for row in dots_of(str(winner.place))]
    if height >= 7:
        picture.stamp(left + (width - 5) // 2, top + min((height - 4) // 2, 4), sprite(number, 5))
    if since < _RISE_TIME:
        return
    hops = (since - _RISE_TIME) // _HOP_TIME
    is_in_the_air = hops % 2 == 0 and hops < (12 if winner.place == 1 else 4)
    x, y = (
        left + (width - side) // 2,
        max(top - side - (2 * times if is_in_the_air else 0), crown * (winner.place == 1)),
    )
    picture.stamp(x, y, figure_sprite(winner.part, side, winner.colour))
    if winner.place == 1 and crown:
        picture.stamp(x, y - crown, sprite([*CROWN.split(), *["." * 7] * 4], side, times=times))


def _draw_confetti(picture: Picture, winners: Sequence[Winner], since: int) -> None:
    if since < 0 or not winners:
        return
    for number in range(picture.width):
        chance = number * GOLDEN % 1
        fallen = (since - chance * _CONFETTI_TIME / 2) / (1100 + 700 * (number * 7 * GOLDEN % 1))
        if 0 <= fallen < 1:
            x, letter = number + int(fallen * 5 + number) % 2, _CONFETTI_PAINTS[number % len(_CONFETTI_PAINTS)]
            picture.fill(x, int(fallen * picture.height), 1, 1, paint(letter, winners[0].colour))

"""The end of a match: the podium, and then the table with everyone's award."""

from collections.abc import Sequence

from mazerace.protocol.messages import RoomState, SeatInfo
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.show.podium import LEAST_HEIGHT, MOST_HEIGHT, REVEALED_AFTER, Winner, draw_podium
from mazerace_client.ui.drawing.theme import colour_number
from mazerace_client.ui.drawing.widgets import Column, draw_table, racer_label
from mazerace_client.wording import counted, ordinal, places

_LEAST_ROWS = 6  # Of the table, before the podium gives up room.
_LEAST_FOR_AWARDS = 70  # columns. In fewer, only the award of the chosen row shows, under the table.


def draw_match_end(canvas: Canvas, area: Area, room: RoomState, cursor: int, notes: Sequence[Line], time: int) -> None:
    """`time` counts from the start of the reveal."""
    seats, ranks = room.final, places([seat.points for seat in room.final])
    if area.width < _LEAST_FOR_AWARDS:
        notes = [*canvas.wrap(_award(canvas, seats[cursor]), area.width), *notes]
    rows = min(len(seats), max(_LEAST_ROWS, area.height // 3))
    height = min(area.height - len(notes) - rows - (3 if area.height > 24 else 2), MOST_HEIGHT)
    height = height if height >= LEAST_HEIGHT else 0
    area = area.middle(area.width, height + len(seats) + len(notes) + 4)
    if height:
        winners = [_winner(canvas, seat, place) for seat, place in zip(seats[:3], ranks, strict=False)]
        draw_podium(canvas, area._replace(height=height), winners, time)
        if time < REVEALED_AFTER:
            return
    _draw_table(
        canvas,
        area.trim(top=height + bool(height), bottom=len(notes) + (area.height > height + len(seats) + len(notes) + 2)),
        room,
        ranks,
        cursor,
    )
    canvas.write(area.trim(top=max(area.height - len(notes), 0)), notes, 0.5)


def _winner(canvas: Canvas, seat: SeatInfo, place: int) -> Winner:
    styles = canvas.styles
    score: Line = [
        (ordinal(place), styles.accent if place == 1 else styles.strong),
        (", ", styles.dim),
        (counted(seat.points, "point"), styles.normal),
    ]
    return Winner(
        place=place,
        colour=colour_number(seat.slot or 0, seat.team),
        part="person" if seat.kind == "person" else "bot",
        lines=[racer_label(canvas, seat.name, seat.slot, team=seat.team), score],
    )


def _award(canvas: Canvas, seat: SeatInfo) -> Line:
    if not seat.award:
        return []
    return [(seat.award.title, canvas.styles.hint), (f": {seat.award.detail}", canvas.styles.normal)]


def _draw_table(canvas: Canvas, area: Area, room: RoomState, ranks: list[int], cursor: int) -> None:
    styles, seats = canvas.styles, room.final
    columns = [Column(align=1), Column(stretchy=True), Column("points", 1)]
    rows: list[list[Line]] = [
        [
            [(str(place), styles.normal)],
            racer_label(canvas, seat.name, seat.slot, seat.seat == room.you, seat.team),
            [(str(seat.points), styles.accent)],
        ]
        for place, seat in zip(ranks, seats, strict=True)
    ]
    if any(seat.evening != seat.points for seat in seats):  # It is not the evening's first match.
        columns.append(Column("evening", 1))
        for row, seat in zip(rows, seats, strict=True):
            row.append([(str(seat.evening), styles.dim)])
    has_awards = area.width >= _LEAST_FOR_AWARDS
    if has_awards:
        columns.append(Column(stretchy=True))
        for row, seat in zip(rows, seats, strict=True):
            row.append(_award(canvas, seat))
    draw_table(canvas, area, columns, rows, cursor, 0.5, pointer=len(rows) >= area.height or not has_awards)

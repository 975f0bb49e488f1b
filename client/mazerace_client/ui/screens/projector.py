"""The lobby for a projector: how to join in large letters, and who is here."""

from mazerace.game.rules import in_full
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.letters import draw_largest
from mazerace_client.ui.drawing.widgets import racer_label
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import counted, short, summary

_SEAT_WIDTH = 19


class ProjectorLobby(RoomScreen):
    holds_mouse = False  # The address is here to be copied.
    about = ("You host without racing. A match begins only when you start it.",)

    @property
    def row_count(self) -> int:
        return len(self.room.seats)

    def actions(self) -> list[KeyAction]:
        on_seat = self.hosting.actions_on(self.room.seats[self.cursor]) if self.is_host else []
        hosting = [*self.hosting.actions(), *self.cursor_actions(), *on_seat]
        return [*hosting, *self.chat_action(), *self.between_races(), *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        room = self.room
        racers = counted(sum(seat.slot is not None for seat in room.seats), "racer")
        area = self.draw_header(canvas, "Mazerace", racers, summary(in_full(room.rules), room.size)).trim(
            left=1, right=1
        )
        columns = max(area.width // _SEAT_WIDTH, 1)
        seat_lines = min(max(-(-len(room.seats) // columns), 3), max(area.height - 7, 1))
        top = area.trim(bottom=seat_lines + 2)
        self._draw_invitation(canvas, top)
        self._draw_seats(canvas, Area(area.x, top.y + top.height, area.width, seat_lines), columns)
        canvas.write(area.trim(top=area.height - 1), [self.waiting_line(canvas, "")], 0.5)
        self.draw_foot(canvas, chat_shown=False)

    def _draw_invitation(self, canvas: Canvas, area: Area) -> None:
        styles, (command, *others) = canvas.styles, self.join_commands() or [""]
        address = "".join(command.split()[2:3])
        lines: list[Line] = [[("To join, type: ", styles.dim), (command, styles.good)]]
        lines += [[("or: ", styles.dim), (other, styles.good)] for other in others]
        if self.session.locked:
            lines.append([("You will be asked for the password.", styles.dim)])
        area = area.middle(area.width, len(lines) + 14)
        canvas.write(area.trim(top=area.height > len(lines) + 6), lines, 0.5)
        draw_largest(canvas, area.trim(top=len(lines) + (area.height > len(lines) + 6)), address, styles.accent)

    def _draw_seats(self, canvas: Canvas, area: Area, columns: int) -> None:
        """Down each column in turn, a page at a time."""
        styles, each = canvas.styles, columns * area.height
        first = self.cursor // each * each
        seats = self.room.seats[first : first + each]
        area = area.column(_SEAT_WIDTH * -(-len(seats) // area.height))
        for index, seat in enumerate(seats):
            column, line = divmod(index, area.height)
            is_chosen = first + index == self.cursor and seat.seat != self.room.you
            pointer = ("►" if is_chosen else " ", styles.accent)
            ready = " host" if seat.seat == self.room.host else " √" if seat.ready or not seat.is_remote else ""
            label = [pointer, *racer_label(canvas, short(seat.name), seat.slot, team=seat.team), (ready, styles.good)]
            canvas.write(Area(area.x + column * _SEAT_WIDTH, area.y + line, _SEAT_WIDTH, 1), [label])

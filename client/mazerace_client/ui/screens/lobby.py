"""The lobby: who is here, the rules, and how friends get in."""

from functools import partial

from mazerace.game.rules import in_full
from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.widgets import Column, draw_box, draw_table, fitting, racer_label
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import Action
from mazerace_client.wording import FOG, ORIGINS, counted, rule_value, summary

_RULES_WIDTH = 36
_CHAT_LINES = 3


class Lobby(RoomScreen):
    holds_mouse = False  # The address is here to be copied.
    about = ("The race starts when everyone is ready. The host can start now, without those who are not.",)

    @property
    def row_count(self) -> int:
        return len(self.room.seats)

    def actions(self) -> list[Action]:
        hosting = [action._replace(in_footer=False) for action in self._host_actions()]
        return [*self.ready_action("ready"), *self.chat_action(), *hosting, *self.between_races(), *super().actions()]

    def _host_actions(self) -> list[Action]:
        if not self.is_host:
            return []
        choose = self.cursor_actions()
        remove = partial(self.hosting.remove, self.room.seats[self.cursor])
        return [*self.hosting.actions(), *choose, Action("remove", "remove", lambda: self.open(remove))]

    def draw(self, canvas: Canvas) -> None:
        styles, room = canvas.styles, self.room
        racers = sum(seat.slot is not None for seat in room.seats)
        title = "Lobby" if room.code == m.MAIN_ROOM else f"Lobby of room {room.code}"
        area = self.draw_header(canvas, title, counted(racers, "racer"), summary(in_full(room.rules), room.size))
        area = area.middle(min(area.width - 2, 96), 34)
        roomy = area.height >= 20
        invitation = self._invitation(canvas, area.width)
        canvas.write(area.trim(top=roomy), invitation, 0.5)
        area = area.trim(top=len(invitation) + roomy * (1 + bool(invitation)))

        prompt = [self.waiting_line(canvas, "when you are ready")]
        if hints := [self.hint(canvas, action) for action in self._host_actions() if action.label]:
            prompt.append(fitting(canvas, hints, area.width))
        canvas.write(area.trim(top=area.height - len(prompt)), prompt, 0.5)
        area = area.trim(bottom=len(prompt))

        wide = area.width >= 76
        height = min(max(len(room.seats) + 2, 11 if wide else 0), area.height - (_CHAT_LINES if roomy else 1))
        self._draw_seats(canvas, Area(area.x, area.y, area.width - (_RULES_WIDTH + 1) * wide, height))
        if wide:
            self._draw_rules(canvas, Area(area.x + area.width - _RULES_WIDTH, area.y, _RULES_WIDTH, height))
        elif room.origin != "fresh":
            canvas.write(area.trim(top=height - 1, left=2), [[(f" {ORIGINS[room.origin]} ", styles.hint)]])
        draw_chat(canvas, area.trim(top=height, left=2, right=2), self.player.chat)
        self.draw_foot(canvas, chat_shown=True)

    def _invitation(self, canvas: Canvas, width: int) -> list[Line]:
        code = "" if self.room.code == m.MAIN_ROOM else f" --room {self.room.code}"
        commands = [line + code * line.startswith("mazerace") for line in self.session.invitations]
        if code and not commands and not self.room.alone:
            commands = (
                [f"mazerace join {self.player.link.url.removeprefix('ws://')}{code}"] if self.context.machine else []
            )
        labels = ("Friends type: ", "or: ", "or: ")
        lines = [
            [(label, canvas.styles.dim), (command, canvas.styles.good)]
            for label, command in zip(labels, commands, strict=False)
        ]
        if lines and self.session.locked:
            lines.append([("They will be asked for your password.", canvas.styles.dim)])
        return [part for line in lines for part in canvas.wrap(line, width)]

    def _draw_seats(self, canvas: Canvas, area: Area) -> None:
        styles, room = canvas.styles, self.room
        rows: list[list[Line]] = []
        for seat in room.seats:
            state = ("not ready", styles.dim)
            if seat.away:
                state = ("away", styles.bad)
            elif seat.slot is None:
                state = ("watching", styles.dim)
            elif seat.ready or seat.kind != "person":
                state = ("✓ ready", styles.good)
            role = "host" if seat.seat == room.host else room.rules.bot_level if seat.kind == "bot" else ""
            rows.append(
                [racer_label(canvas, seat.name, seat.slot, seat.seat == room.you), [state], [(role, styles.dim)]]
            )
        cursor = (
            min(self.cursor, len(rows) - 1)
            if self.is_host
            else next((i for i, s in enumerate(room.seats) if s.seat == room.you), 0)
        )
        columns = Column(stretchy=True), Column(), Column()
        draw_table(canvas, draw_box(canvas, area, "Racers"), columns, rows, cursor, pointer=self.is_host)

    def _draw_rules(self, canvas: Canvas, area: Area) -> None:
        styles, room, rules = canvas.styles, self.room, self.room.rules
        shape = "" if room.origin == "custom" else f" {rules.style}"
        facts = {
            "Maze": rule_value(room.size) + shape,
            "Fog": FOG[rules.fog],
            "Memory": rule_value(rules.memory),
            "Hints": rules.hints,
            "Pace": f"{rules.pace} moves a second",
            "Rounds": str(rules.rounds),
            "Watch": "whole maze" if rules.open_view else "standings only",
        }
        lines: list[Line] = [[(label.ljust(7), styles.dim), (fact, styles.normal)] for label, fact in facts.items()]
        lines.insert(
            1, [(" " * 7, styles.dim), (ORIGINS[room.origin], styles.normal if room.origin == "fresh" else styles.hint)]
        )
        canvas.write(draw_box(canvas, area, "Rules"), lines)


class LobbyFromResults(Lobby):
    """The lobby, looked in on from the results."""

    def leave_action(self) -> Action:
        return Action("leave", "back", self.close)

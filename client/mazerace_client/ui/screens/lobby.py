"""The lobby: who is here, the rules, and how friends get in."""

from functools import partial

from mazerace.errors import MazeraceError
from mazerace.game.modes import MODES
from mazerace.game.rules import DEFAULT, in_full
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import draw_chat
from mazerace_client.ui.drawing.show.vote_cards import vote_lines
from mazerace_client.ui.drawing.widgets import Column, draw_box, draw_table, fitting, racer_label, seat_state
from mazerace_client.ui.screens.dialogs import waiting
from mazerace_client.ui.screens.room_screen import RoomScreen
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import FOG, ORIGINS, counted, rule_value, summary

_RULES_WIDTH = 36
_CHAT_LINES = 3


class Lobby(RoomScreen):
    holds_mouse = False  # The address is here to be copied.
    about = ("The race starts when everyone is ready. The host can start now, without those who are not.",)

    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        self._cursor = next(index for index, seat in enumerate(room.seats) if seat.seat == room.you)

    async def show(self) -> bool | None:
        session, has_company = self.session, not self.room.alone and self.room.phase != "race"
        if self.context.name_is_a_guess and has_company and not (session.asked_name or session.watch):
            session.asked_name = True
            self.open(self._rename)
        return await super().show()

    @property
    def row_count(self) -> int:
        return len(self.room.seats)

    def actions(self) -> list[KeyAction]:
        hosting = [action._replace(in_footer=False) for action in self._host_actions()]
        scrolling = [] if self.is_host else self.cursor_actions("")
        own = [*self.ready_action("ready"), *self.vote_actions(), *self._seat_actions(), *self.chat_action()]
        if not any(action.name == "rename" for action in hosting):
            own.append(KeyAction("rename", "name", lambda: self.open(self._rename)))
        return [*own, *hosting, *scrolling, *self.between_races(), *super().actions()]

    def _seat_actions(self) -> list[KeyAction]:
        room, seat = self.room, self.player.seat
        if not seat or room.alone or room.stage == "racing" or self.session.projector:
            return []
        is_racer = seat.slot is not None
        actions = [
            KeyAction(
                "watch", "watch" if is_racer else "race", lambda: self.open(partial(self._set_watching, is_racer))
            )
        ]
        if seat.team is not None and not room.is_mid_match:
            next_team = m.ChooseTeam((seat.team + 1) % room.rules.teams)
            actions.insert(0, KeyAction("next", "team", partial(self.player.send, next_team)))
        return actions

    async def _set_watching(self, watch: bool) -> None:
        await waiting(self.context, "Asking…", self.player.enter(self.room.code, watch))
        self.session.watch = watch

    def _host_actions(self) -> list[KeyAction]:
        if not self.is_host:
            return []
        seat = self.room.seats[self.cursor]
        on_room, on_seat = [*self.hosting.actions(), *self.cursor_actions()], self.hosting.actions_on(seat)
        return [*on_room, *on_seat] if seat.seat == self.room.you else [*on_seat, *on_room]

    async def _rename(self) -> None:
        before = self.context.name, self.context.name_is_a_guess
        await self.context.go.ask_name()
        if (name := self.context.name) != before[0]:
            try:
                await waiting(self.context, "Asking…", self.player.ask(m.Rename(name), m.RoomState))
            except MazeraceError:
                self.context.name, self.context.name_is_a_guess = before
                raise

    def draw(self, canvas: Canvas) -> None:
        styles, room = canvas.styles, self.room
        racers = sum(seat.slot is not None for seat in room.seats)
        title = "Lobby" if room.code == m.MAIN_ROOM else f"Lobby of room {room.code}"
        played = f"{room.round} played" if room.stage == "between" else ""
        area = self.draw_header(
            canvas, title, counted(racers, "racer"), summary(in_full(room.rules), room.size), played
        )
        area = area.middle(min(area.width - 2, 96), 34)
        roomy = area.height >= 20
        invitation = self._invitation(canvas, area.width)
        canvas.write(area.trim(top=1 if roomy else 0), invitation, 0.5)
        area = area.trim(top=len(invitation))
        if roomy:
            area = area.trim(top=2 if invitation else 1)

        prompt = [*vote_lines(canvas, room, area.width), self.waiting_line(canvas, "when you are ready")]
        if hints := [self.hint(canvas, action) for action in self._host_actions() if action.label]:
            prompt.append(fitting(canvas, hints, area.width))
        canvas.write(area.trim(top=area.height - len(prompt)), prompt, 0.5)
        area = area.trim(bottom=len(prompt))

        wide = area.width >= 76
        height = min(max(len(room.seats) + 2, 11 if wide else 0), area.height - (_CHAT_LINES if roomy else 1))
        self._draw_seats(canvas, Area(area.x, area.y, area.width - _RULES_WIDTH - 1 if wide else area.width, height))
        if wide:
            self._draw_rules(canvas, Area(area.x + area.width - _RULES_WIDTH, area.y, _RULES_WIDTH, height))
        elif room.origin != "fresh":
            canvas.write(area.trim(top=height - 1, left=2), [[(f" {ORIGINS[room.origin]} ", styles.hint)]])
        draw_chat(canvas, area.trim(top=height, left=2, right=2), self.player.feed)
        self.draw_foot(canvas, chat_shown=True)

    def _invitation(self, canvas: Canvas, width: int) -> list[Line]:
        commands = self.join_commands()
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
        has_scores = any(seat.evening for seat in room.seats)
        rows: list[list[Line]] = []
        for seat in room.seats:
            wins = f" *{seat.wins}" if seat.wins else ""
            row: list[Line] = [
                racer_label(canvas, seat.name, seat.slot, seat.seat == room.you, seat.team),
                [seat_state(canvas, seat, is_race_on=room.stage == "racing")],
                [(str(seat.evening) if seat.slot is not None else "", styles.accent), (wins, styles.hint)],
                [(self._role(seat), styles.dim)],
            ]
            rows.append(row if has_scores else row[:2] + row[3:])
        inside = draw_box(canvas, area, "Racers, and the evening's score" if has_scores else "Racers")
        columns = [Column(stretchy=True), *[Column()] * (len(rows[0]) - 1)]
        draw_table(canvas, inside, columns, rows, self.cursor, pointer=self.is_host)

    def _role(self, seat: m.SeatInfo) -> str:
        if seat.kind == "bot":
            return self.room.rules.bot_level
        if seat.seat == self.room.host:
            return "host"
        if seat.muted:
            return "muted"
        return "bot" if seat.kind == "program" else ""

    def _draw_rules(self, canvas: Canvas, area: Area) -> None:
        styles, room, rules = canvas.styles, self.room, self.room.rules
        inside = draw_box(canvas, area, "Party" if rules.party else rules.mode.capitalize())
        sentence = "A different game each round, chosen by vote. The last counts double."
        lines = canvas.wrap([(sentence if rules.party else MODES[rules.mode].sentence, styles.strong)], inside.width)
        extras = {
            rules.twist: rules.twist != DEFAULT.twist and not rules.party,
            "items": rules.items and not rules.party,
            "no memory": not rules.memory and not rules.party,
            "a handicap": rules.handicap,
        }
        facts = {"With": ", ".join(name for name, has in extras.items() if has)}
        facts |= {"Rounds": str(rules.rounds), "Teams": str(rules.teams or "")}
        if not rules.party:
            shape = "" if room.origin == "custom" else f" {rules.style}"
            facts = {"Maze": rule_value(room.size) + shape, "Fog": FOG[rules.fog]} | facts
        facts |= {"Hints": rules.hints, "Pace": f"{rules.pace} moves a second"}
        if rules.open_view:
            facts["Watch"] = "whole maze"
        if room.origin != "fresh":
            lines.append([(ORIGINS[room.origin], styles.hint)])
        lines += [[(label.ljust(7), styles.dim), (fact, styles.normal)] for label, fact in facts.items() if fact]
        canvas.write(inside, lines)


class LobbyFromResults(Lobby):
    """The lobby, looked in on from the results or from a race."""

    def leave_action(self) -> KeyAction:
        return KeyAction("leave", "back", self.close)

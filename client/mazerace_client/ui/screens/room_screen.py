"""What the screens of a room share: chat, the state of the link, and the ways to leave."""

from functools import partial

from mazerace.clock import now
from mazerace.protocol import messages as m
from mazerace.text import MAX_CHAT
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.app.line_editor import LineEditor
from mazerace_client.ui.drawing.canvas import Canvas, Line, Span
from mazerace_client.ui.drawing.chat import chat_line
from mazerace_client.ui.drawing.widgets import draw_bar, key_hint, typed_line
from mazerace_client.ui.screens.changing_rooms import go_back, play_alone_here
from mazerace_client.ui.screens.dialogs import Confirm, waiting
from mazerace_client.ui.screens.host_actions import HostActions
from mazerace_client.ui.screens.screen import NOTICE_TIME, KeyAction, ListScreen
from mazerace_client.wording import clock, some_names

HOST_LEAVING = "You are the host, so leaving stops the game for everyone. Leave?"
_JUST_BEFORE = 300  # A line that came this soon before a screen did has not been read yet.


class RoomScreen(ListScreen[bool]):
    """Closes with True when the player leaves the server."""

    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session.context)
        self.session = session
        self.player = session.player
        self.shown_at = now()
        self._room = room

    @property
    def room(self) -> m.RoomState:
        return self.player.room or self._room

    @property
    def is_host(self) -> bool:
        return self.room.host == self.room.you

    @property
    def is_match(self) -> bool:
        return self.room.rules.rounds > 1

    @property
    def match_over(self) -> bool:
        return self.is_match and self.room.stage == "over"

    @property
    def shares_a_server(self) -> bool:
        return not self.session.private

    # Keys

    def press(self, key: str) -> None:
        draft, keys = self.session.draft, self.context.keys
        if draft is None:
            super().press(key)
        elif (send := keys.means_while_typing(key, "accept")) or keys.means_while_typing(key, "leave"):
            if send and draft.text.strip():
                self.player.send(m.Say(draft.text))
            self.session.draft = None
        else:
            draft.press(key)

    def paste(self, text: str) -> None:
        if self.session.draft is not None:
            self.session.draft.insert(text)

    def actions(self) -> list[KeyAction]:
        return [self.help_action(), self.leave_action()]

    def leave_action(self) -> KeyAction:
        return KeyAction("leave", "leave", lambda: self.open(self._leave))

    def chat_action(self) -> list[KeyAction]:
        return [] if self.room.alone else [KeyAction("chat", "chat", self._start_typing)]

    def between_races(self) -> list[KeyAction]:
        """What can be done by someone who is not running."""
        records = KeyAction("records", "records", lambda: self.open(self._records))
        if self.session.private or self.session.projector:
            return [records]
        alone = [] if self.room.alone else [KeyAction("alone", "play alone here", lambda: self.open(self._play_alone))]
        return [*alone, KeyAction("rooms", "rooms", lambda: self.open(self._rooms)), records]

    def ready_action(self, label: str) -> list[KeyAction]:
        seat = self.player.seat
        if not seat or seat.slot is None or self.room.stage == "racing":
            return []
        return [
            KeyAction("accept", "not ready" if seat.ready else label, lambda: self.player.send(m.Ready(not seat.ready)))
        ]

    def vote_actions(self) -> list[KeyAction]:
        seat, options = self.player.seat, self.room.options
        if not (options and seat and seat.slot is not None):
            return []
        return [
            KeyAction("left", "vote", partial(self.player.send, m.Vote(0)), group=("left", "right")),
            KeyAction("right", "", partial(self.player.send, m.Vote(len(options) - 1))),
        ]

    @property
    def hosting(self) -> HostActions:
        return HostActions(self, self.player, self.room)

    def _start_typing(self) -> None:
        self.session.draft = LineEditor(MAX_CHAT)

    async def _leave(self) -> None:
        way_back = self.session.way_back if self.room.alone and not self.session.private else None
        question = None
        if self.session.invitations and not way_back:
            question = HOST_LEAVING
        elif self.player.racing and self.player.zero is not None:
            question = "Leave in the middle of the race?"
        elif self.room.is_mid_match and self._has_rivals():
            question = "Leave in the middle of the match?"
        if question and not await Confirm(self.context, question).show():
            return
        if way_back:
            await go_back(self.session, way_back)
        else:
            self.close(True)

    def _has_rivals(self) -> bool:
        racers = [seat.seat for seat in self.room.seats if seat.slot is not None]
        return self.room.you in racers and len(racers) > 1

    async def _play_alone(self) -> None:
        await play_alone_here(self.session)

    async def _rooms(self) -> None:
        await self.context.go.rooms(self.session)

    async def _records(self) -> None:
        page = await waiting(self.context, "Reading the records…", self.player.ask(m.AskRecords(), m.RecordsPage))
        await self.context.go.records(page, self.session.private, leaders_first=True)

    # Drawing

    def draw_foot(self, canvas: Canvas, chat_shown: bool) -> None:
        """Where there is no room for the chat, its latest line takes the footer's place for a while."""
        styles, last, session = canvas.styles, canvas.area.height - 1, self.session
        self.draw_footer(canvas)
        fresh = session.chat_at + NOTICE_TIME - now()
        if fresh > 0 and self.player.chat and not chat_shown and session.chat_at >= self.shown_at - _JUST_BEFORE:
            canvas.again_in(fresh)
            said = self.player.chat[-1]
            if said.name and self.player.racing:  # One line, so that nobody can talk over a rival's maze.
                draw_bar(canvas, last - (session.draft is not None), [chat_line(canvas, said)])
            else:
                self.draw_banner(canvas, chat_line(canvas, said))
        if session.draft is not None:
            draft, shown = session.draft, self.context.keys.shown_while_typing
            line = [("Say: ", styles.accent), *typed_line(canvas, draft.text, draft.cursor, canvas.area.width - 7)]
            draw_bar(
                canvas,
                last,
                [line, key_hint(canvas, shown("accept"), "send"), key_hint(canvas, shown("leave"), "cancel")],
            )
        if (lost_at := self.player.link.lost_at) is not None:
            canvas.again_in(1000)
            link = self.player.link
            left = clock(round(1000 * (lost_at + link.patience)) - now(), digits=0)
            trouble = "The host's game has closed. Waiting" if link.host_has_gone else "Connection lost. Reconnecting"
            self.draw_banner(canvas, [(f"{trouble} for {left} more…", styles.bad)])

    def join_commands(self) -> list[str]:
        """What friends type to come to this room."""
        code = "" if self.room.code == m.MAIN_ROOM else f" --room {self.room.code}"
        commands = [line + code if line.startswith("mazerace") else line for line in self.session.invitations]
        if code and not commands and not self.room.alone and self.context.machine:
            return [f"mazerace join {self.player.link.url.removeprefix('ws://')}{code}"]
        return commands

    def round_label(self) -> str:
        return f"Round {self.room.round}/{self.room.rules.rounds}" if self.is_match else ""

    def waiting_line(self, canvas: Canvas, verb: str) -> Line:
        """Who the next race is waiting for."""
        styles, seat = canvas.styles, self.player.seat
        others = [s.name for s in self.room.seats if s.is_remote and s.slot is not None and (s.away or not s.ready)]
        line = [(f"Waiting for {some_names(others) or 'racers'}.", styles.dim)]
        if self.room.stage == "racing":
            line = [("A race is on." if self.player.race else "Making the maze…", styles.dim)]
        elif self.room.host_starts and self.is_host:
            line = self._prompt(canvas, "start_now", "to start")
        elif self.room.host_starts and not (seat and seat.slot is not None and not seat.ready):
            line = [("Waiting for the host to start.", styles.dim)]
        elif seat and seat.slot is not None and not seat.ready:
            line = self._prompt(canvas, "accept", verb)
        if self.room.paused:
            line = [("Paused by the host. ", styles.hint), *line]
        if self.player.starts_at is not None:
            left = max(self.player.starts_at - now(), 0)
            canvas.again_in(left % 1000 + 1)
            line = [(f"Starting in {-(-left // 1000)} s. ", styles.hint), *line]
        return line

    def _prompt(self, canvas: Canvas, action: str, verb: str) -> list[Span]:
        styles = canvas.styles
        return [
            ("Press ", styles.normal),
            (self.context.keys.shown(action), styles.accent),
            (f" {verb}.", styles.normal),
        ]

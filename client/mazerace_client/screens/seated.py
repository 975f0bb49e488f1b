"""What the screens of a room share: chat, the state of the link, and the ways to leave."""

from msgspec import Struct
from msgspec.structs import replace

from mazerace import messages as m
from mazerace.text import MAX_CHAT
from mazerace_client.drawing.canvas import Canvas, Line
from mazerace_client.drawing.chat import chat_line
from mazerace_client.drawing.widgets import draw_bar
from mazerace_client.game import Game
from mazerace_client.link import COME_BACK_WITHIN
from mazerace_client.player import Player, now
from mazerace_client.screens.dialogs import Confirm, edited, typed_line, waiting
from mazerace_client.screens.hosting import Hosting
from mazerace_client.screens.records import RecordsScreen
from mazerace_client.screens.rooms import RoomsScreen
from mazerace_client.screens.screen import NOTICE_TIME, Action, ListScreen

HOST_LEAVING = "You are the host, so leaving stops the game for everyone. Leave?"
_JUST_BEFORE = 300  # A line that came this soon before a screen did has not been read yet.
_ARROWS = ("up", "down", "left", "right", "s-up", "s-down", "s-left", "s-right")


class Visit(Struct):
    """One stay on a server. It outlasts the screens, and so does a line of chat that is half typed."""

    game: Game
    player: Player
    private: bool = False  # The server is this player's own, for playing alone.
    invitations: tuple[str, ...] = ()  # Only a host has these.
    locked: bool = False
    watch: bool = False
    way_back: str | None = m.MAIN_ROOM  # Where leaving a room for playing alone leads.
    draft: str | None = None
    chat_at: int = -NOTICE_TIME


class Seated(ListScreen[bool]):
    """Closes with True when the player leaves the server."""

    def __init__(self, visit: Visit, room: m.RoomState) -> None:
        super().__init__(visit.game)
        self.visit = visit
        self.player = visit.player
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
        return self.is_match and self.room.round == self.room.rules.rounds and self.room.phase == "results"

    @property
    def mid_match(self) -> bool:
        return self.is_match and self.room.round > 0 and not self.match_over

    # Keys

    def press(self, key: str) -> None:
        visit = self.visit
        if visit.draft is None or key in _ARROWS:
            super().press(key)
        elif key in ("enter", "escape"):
            if key == "enter" and visit.draft.strip():
                self.player.send(m.Say(visit.draft))
            visit.draft = None
        else:
            visit.draft = edited(visit.draft, key, MAX_CHAT)

    def actions(self) -> list[Action]:
        return [self.help_action(), self.leave_action()]

    def leave_action(self) -> Action:
        return Action("leave", "leave", lambda: self.open(self._leave))

    def chat_action(self) -> list[Action]:
        return [] if self.room.alone else [Action("chat", "chat", self._start_typing)]

    def between_races(self) -> list[Action]:
        """What can be done by someone who is not running."""
        records = Action("records", "records", lambda: self.open(self._records))
        if self.visit.private:
            return [records]
        alone = [] if self.room.alone else [Action("alone", "play alone here", lambda: self.open(self._play_alone))]
        return [*alone, Action("rooms", "rooms", lambda: self.open(self._rooms)), records]

    def ready_action(self, label: str) -> list[Action]:
        seat = self.player.seat
        if not seat or seat.slot is None:
            return []
        return [
            Action("accept", "not ready" if seat.ready else label, lambda: self.player.send(m.Ready(not seat.ready)))
        ]

    @property
    def hosting(self) -> Hosting:
        return Hosting(self, self.player, self.room)

    def _start_typing(self) -> None:
        self.visit.draft = ""

    async def _leave(self) -> None:
        way_back = self.visit.way_back if self.room.alone and not self.visit.private else None
        question = None
        if self.visit.invitations and not way_back:
            question = HOST_LEAVING
        elif self.player.racing and self.player.zero is not None:
            question = "Leave in the middle of the race?"
        if question and not await Confirm(self.game, question).show():
            return
        if way_back:
            self.visit.way_back = None  # If that room will not have the player, the next press leaves the server.
            await waiting(self.game, "Entering…", self.player.enter(way_back, self.visit.watch))
        else:
            self.close(True)

    async def _may_change_room(self) -> bool:
        room, seat = self.room, self.player.seat
        if room.alone or not seat or seat.slot is None:
            return True
        if self.mid_match:
            return bool(await Confirm(self.game, "Leave this match? You will lose your points.").show())
        if self.is_host and sum(other.kind == "person" for other in room.seats) > 1:
            return bool(await Confirm(self.game, "Leave this room? Someone else will become its host.").show())
        return True

    async def _play_alone(self) -> None:
        if await self._may_change_room():
            room = self.room
            keeps_going = sum(seat.kind == "person" for seat in room.seats) > 1
            self.visit.way_back = room.code if keeps_going else m.MAIN_ROOM
            await waiting(
                self.game, "Making a room…", self.player.create(replace(room.rules, bots=0, rounds=1), "alone")
            )

    async def _rooms(self) -> None:
        await RoomsScreen(self.game, self.player, self.visit.watch, self._may_change_room).show()

    async def _records(self) -> None:
        page = await waiting(self.game, "Reading the records…", self.player.ask(m.AskRecords(), m.RecordsPage))
        await RecordsScreen(self.game, page, self.game.home if self.visit.private else None, leaders_first=True).show()

    # Drawing

    def draw_foot(self, canvas: Canvas, chat_shown: bool) -> None:
        """Where there is no room for the chat, its latest line takes the footer's place for a while."""
        pens, last, visit = canvas.pens, canvas.area.height - 1, self.visit
        self.draw_footer(canvas)
        fresh = visit.chat_at + NOTICE_TIME - now()
        if fresh > 0 and self.player.chat and not chat_shown and visit.chat_at >= self.shown_at - _JUST_BEFORE:
            canvas.again_in(fresh)
            said = self.player.chat[-1]
            if said.name and self.player.racing:  # One line, so that nobody can talk over a rival's maze.
                draw_bar(canvas, last - (visit.draft is not None), [chat_line(canvas, said)])
            else:
                self.draw_banner(canvas, chat_line(canvas, said))
        if visit.draft is not None:
            line = [("Say: ", pens.accent), *typed_line(canvas, visit.draft, canvas.area.width - 7)]
            draw_bar(
                canvas,
                last,
                [line, [("Enter", pens.strong), (" send", pens.dim)], [("Esc", pens.strong), (" cancel", pens.dim)]],
            )
        if (lost_at := self.player.link.lost_at) is not None:
            canvas.again_in(1000)
            left = max(round(lost_at + COME_BACK_WITHIN - now() / 1000), 0)
            self.draw_banner(canvas, [(f"Connection lost. Reconnecting for {left} s more…", pens.bad)])

    def round_label(self) -> str:
        return f"Round {self.room.round}/{self.room.rules.rounds}" if self.is_match else ""

    def waiting_line(self, canvas: Canvas, verb: str) -> Line:
        """Who the next race is waiting for."""
        pens, seat = canvas.pens, self.player.seat
        others = [
            s.name for s in self.room.seats if s.kind == "person" and s.slot is not None and (s.away or not s.ready)
        ]
        line = [(f"Waiting for {', '.join(others) or 'racers'}.", pens.dim)]
        if self.room.phase == "race":
            line = [("Making the maze…", pens.dim)]
        elif seat and seat.slot is not None and not seat.ready:
            line = [("Press ", pens.ink), (self.game.keys.shown("accept"), pens.accent), (f" {verb}.", pens.ink)]
        if self.player.starts_at is not None:
            left = max(self.player.starts_at - now(), 0)
            canvas.again_in(left % 1000 + 1)
            line = [(f"Starting in {-(-left // 1000)} s. ", pens.hint), *line]
        return line

"""What a room's host can do between races."""

from typing import Any

from msgspec.structs import replace

from mazerace.game.course import MazeSource
from mazerace.game.rules import RULES, SHAPE
from mazerace.protocol import messages as m
from mazerace_client.player import Player
from mazerace_client.ui.screens.dialogs import Confirm, Prompt, waiting
from mazerace_client.ui.screens.screen import Action, Screen


class HostActions:
    def __init__(self, screen: Screen[Any], player: Player, room: m.RoomState) -> None:
        self._screen, self._context, self._player, self._room = screen, screen.context, player, room

    def actions(self) -> list[Action]:
        room, open = self._room, self._screen.open
        if room.host != room.you or (room.alone and room.origin == "daily"):
            return []
        actions = [Action("rules", "rules", lambda: open(self._change_rules))]
        if not room.alone:
            actions.append(Action("start_now", "start now", lambda: self._player.send(m.StartNow())))
            actions.append(Action("add_bot", "add a bot", lambda: open(self._add_bot)))
            if self._context.machine:
                actions.append(Action("own_maze", "maze file", lambda: open(self._own_maze)))
        return actions

    async def remove(self, seat: m.SeatInfo) -> None:
        if seat.seat == self._room.you:
            self._screen.notify(f"Choose someone else with {self._context.keys.shown_together('up', 'down')} first.")
        elif seat.kind != "person" or await Confirm(self._context, f"Remove {seat.name} from the room?").show():
            self._player.send(m.Remove(seat.seat))

    async def _may_change(self) -> bool:
        room = self._room
        if 0 < room.round < room.rules.rounds:
            return bool(await Confirm(self._context, "A change ends this match. Go on?").show())
        if room.origin == "daily":
            return bool(
                await Confirm(self._context, "The daily maze has fixed rules. Race other mazes instead?").show()
            )
        return True

    async def _change_rules(self) -> None:
        room = self._room
        fixed = SHAPE if room.origin == "custom" else ()
        if await self._may_change() and (rules := await self._context.go.choose_rules(room.rules, "done", fixed)):
            if rules != room.rules:
                self._player.send(m.SetRules(rules))
            if room.alone:
                self._player.send(m.Ready())

    async def _add_bot(self) -> None:
        bots = sum(seat.kind == "bot" for seat in self._room.seats)
        if await self._may_change():
            self._player.send(m.SetRules(replace(self._room.rules, bots=min(bots + 1, RULES["bots"].high))))

    async def _own_maze(self) -> None:
        machine, prompt = (
            self._context.machine,
            Prompt(self._context, "The path of a maze file, or nothing for fresh mazes:", 500),
        )
        if machine and await self._may_change() and (path := await prompt.show()) is not None:
            source = await waiting(self._context, "Reading…", machine.read_maze(path)) if path.strip() else MazeSource()
            self._player.send(m.SetMaze(source))

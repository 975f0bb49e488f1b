"""What a room's host can do between races."""

from typing import Any

from msgspec.structs import replace

from mazerace import messages as m
from mazerace.course import Choice
from mazerace.rules import RULES, SHAPE
from mazerace_client.player import Player
from mazerace_client.screens.dialogs import Confirm, Prompt, waiting
from mazerace_client.screens.rules_form import RulesForm
from mazerace_client.screens.screen import Action, Screen


class Hosting:
    def __init__(self, screen: Screen[Any], player: Player, room: m.RoomState) -> None:
        self._screen, self._game, self._player, self._room = screen, screen.game, player, room

    def actions(self) -> list[Action]:
        room, open = self._room, self._screen.open
        if room.host != room.you or (room.alone and room.origin == "daily"):
            return []
        actions = [Action("rules", "rules", lambda: open(self._change_rules))]
        if not room.alone:
            actions.append(Action("start_now", "start now", lambda: self._player.send(m.StartNow())))
            actions.append(Action("add_bot", "add a bot", lambda: open(self._add_bot)))
            if self._game.home:
                actions.append(Action("own_maze", "maze file", lambda: open(self._own_maze)))
        return actions

    async def remove(self, seat: m.SeatInfo) -> None:
        if seat.seat == self._room.you:
            self._screen.notify("Choose someone else with ↑ and ↓ first.")
        elif seat.kind != "person" or await Confirm(self._game, f"Remove {seat.name} from the room?").show():
            self._player.send(m.Remove(seat.seat))

    async def _may_change(self) -> bool:
        room = self._room
        if 0 < room.round < room.rules.rounds:
            return bool(await Confirm(self._game, "A change ends this match. Go on?").show())
        if room.origin == "daily":
            return bool(await Confirm(self._game, "The daily maze has fixed rules. Race other mazes instead?").show())
        return True

    async def _change_rules(self) -> None:
        room = self._room
        form = RulesForm(self._game, room.rules, "done", fixed=SHAPE if room.origin == "custom" else ())
        if await self._may_change() and (rules := await form.show()):
            if rules != room.rules:
                self._player.send(m.SetRules(rules))
            if room.alone:
                self._player.send(m.Ready())

    async def _add_bot(self) -> None:
        bots = sum(seat.kind == "bot" for seat in self._room.seats)
        if await self._may_change():
            self._player.send(m.SetRules(replace(self._room.rules, bots=min(bots + 1, RULES["bots"].high))))

    async def _own_maze(self) -> None:
        home, prompt = self._game.home, Prompt(self._game, "The path of a maze file, or nothing for fresh mazes:", 500)
        if home and await self._may_change() and (path := await prompt.show()) is not None:
            choice = await waiting(self._game, "Reading…", home.read_maze(path)) if path.strip() else Choice()
            self._player.send(m.SetMaze(choice))

"""What a room's host can do between races."""

import asyncio
from functools import partial
from typing import Any

from msgspec.structs import replace

from mazerace.game.building import raceable
from mazerace.game.course import MazeSource
from mazerace.game.rules import RULES, SHAPE
from mazerace.protocol import messages as m
from mazerace_client.player import Player
from mazerace_client.ui.screens.dialogs import Confirm, Prompt, waiting
from mazerace_client.ui.screens.screen import Action, Screen
from mazerace_client.wording import some_names


class HostActions:
    def __init__(self, screen: Screen[Any], player: Player, room: m.RoomState) -> None:
        self._screen, self._context, self._player, self._room = screen, screen.context, player, room

    def actions(self) -> list[Action]:
        room, open, send = self._room, self._screen.open, self._player.send
        if room.host != room.you or (room.alone and room.origin == "daily"):
            return []
        actions = [Action("rules", "rules", partial(open, self._change_rules))]
        if not room.alone:
            actions.insert(0, Action("start_now", "start", partial(open, self._start_now)))
            if 0 < room.round < room.rules.rounds:
                pause = Action("pause", "go on" if room.paused else "pause", partial(send, m.Pause(not room.paused)))
                actions.insert(0, pause)
            actions.append(Action("add_bot", "add bot", partial(open, self._add_bot)))
            if self._context.machine and not room.rules.party:
                actions.append(Action("own_maze", "maze file", partial(open, self._own_maze)))
                actions.append(Action("draw", "draw", partial(open, self._draw_maze)))
        return actions

    def actions_on(self, seat: m.SeatInfo) -> list[Action]:
        """For the seat under the cursor."""
        remove = Action("remove", "remove", partial(self._screen.open, partial(self._remove, seat)))
        mute = partial(self._player.send, m.Mute(seat.seat, not seat.muted))
        can_mute = seat.is_remote and seat.seat != self._room.you
        return [remove, Action("mute", "unmute" if seat.muted else "mute", mute)] if can_mute else [remove]

    async def _start_now(self) -> None:
        """A host who only watches starts the race for everyone."""
        room, own = self._room, self._player.seat
        late = [s.name for s in room.seats if s.is_remote and s.slot is not None and not s.ready and s != own]
        is_racing = own is not None and own.slot is not None
        if not (late and is_racing) or await Confirm(self._context, f"Start without {some_names(late)}?").show():
            self._player.send(m.StartNow())

    async def _remove(self, seat: m.SeatInfo) -> None:
        if seat.seat == self._room.you:
            self._screen.notify(f"Choose someone else with {self._context.keys.shown_together('up', 'down')} first.")
        elif not seat.is_remote or await Confirm(self._context, f"Remove {seat.name} from the room?").show():
            self._player.send(m.Remove(seat.seat))

    async def _may_change(self) -> bool:
        room = self._room
        if 0 < room.round < room.rules.rounds:
            return bool(await Confirm(self._context, "A change ends this match. Go on?").show())
        if room.origin == "daily":
            question = "The daily maze has fixed rules. Race other mazes instead?"
            return bool(await Confirm(self._context, question).show())
        return True

    async def _change_rules(self) -> None:
        room = self._room
        fixed = (*SHAPE, "party") if room.origin == "custom" else ()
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
        if not ((machine := self._context.machine) and await self._may_change()):
            return

        async def take(path: str) -> None:
            maze = await waiting(self._context, "Reading…", machine.load_maze(path)) if path else None
            self._player.send(m.SetMaze(await asyncio.to_thread(raceable, maze) if maze else MazeSource()))

        question = "The path of a maze file, or nothing for fresh mazes:"
        await Prompt(self._context, question, 500, complete=machine.complete_path).until_taken(take, may_be_empty=True)

    async def _draw_maze(self) -> None:
        if await self._may_change() and (source := await self._context.go.edit(offers=True)):
            self._player.send(m.SetMaze(source))

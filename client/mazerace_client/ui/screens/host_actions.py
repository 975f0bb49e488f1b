"""What a room's host can do between races."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from mazerace.game.building import raceable
from mazerace.game.course import MazeSource
from mazerace.game.rules import RULES, SHAPE
from mazerace.protocol import messages as m
from mazerace.text import MAX_NAME
from mazerace_client.player import Player
from mazerace_client.ui.screens.dialogs import Confirm, Prompt, waiting
from mazerace_client.ui.screens.screen import KeyAction, Screen
from mazerace_client.wording import some_names


class HostActions:
    def __init__(self, screen: Screen[Any], player: Player, room: m.RoomState) -> None:
        self._screen, self._context, self._player, self._room = screen, screen.context, player, room

    def actions(self) -> list[KeyAction]:
        room, open, send = self._room, self._screen.open, self._player.send
        has_ghost = any(seat.kind == "ghost" for seat in room.seats)  # Its run holds only under its own rules.
        if room.host != room.you or has_ghost or (room.alone and room.origin == "daily"):
            return []
        if room.stage == "racing":
            return [*self.let_in_action(), *self.stop_action()]
        actions = [KeyAction("rules", "rules", self._changing(self._choose_rules))]
        if not room.alone:
            actions.insert(0, KeyAction("start_now", "start", partial(open, self._start_now)))
            if room.stage == "between":
                pause = KeyAction("pause", "go on" if room.paused else "pause", partial(send, m.Pause(not room.paused)))
                actions.insert(0, pause)
            actions.append(KeyAction("add_bot", "add bot", self._changing(self._one_more_bot)))
            if self._context.machine and not room.rules.party:
                actions.append(KeyAction("own_maze", "maze file", self._changing(self._choose_maze_file)))
                actions.append(KeyAction("draw", "draw", self._changing(self._draw_maze)))
        return [*self.let_in_action(), *actions]

    def stop_action(self) -> list[KeyAction]:
        if not self._player.is_owner:
            return []
        return [KeyAction("stop_round", "stop", partial(self._screen.open, self._stop_round))]

    def let_in_action(self) -> list[KeyAction]:
        if not (name := self._room.asking):
            return []
        return [KeyAction("let_in", "let a guest in", partial(self._screen.open, partial(self._let_in, name)))]

    def actions_on(self, seat: m.SeatInfo) -> list[KeyAction]:
        """For the seat under the cursor."""
        remove = KeyAction("remove", "remove", partial(self._screen.open, partial(self._remove, seat)))
        if not seat.is_remote or seat.seat == self._room.you:
            return [remove]
        mute = partial(self._player.send, m.Mute(seat.seat, muted=not seat.muted))
        actions = [remove, KeyAction("mute", "unmute" if seat.muted else "mute", mute)]
        if self._player.is_owner:
            actions.append(KeyAction("rename", "rename", partial(self._screen.open, partial(self._rename, seat))))
        return actions

    async def _let_in(self, name: str) -> None:
        """The name shows only when it is asked for, since whoever was removed may have chosen it."""
        question = f"{name} is at the same address as someone whom you removed. Let them in?"
        if await Confirm(self._context, question).show():
            self._player.send(m.LetIn(name))

    async def _stop_round(self) -> None:
        question = "Stop this round? If someone has finished, it is scored as it stands. If not, it is raced again."
        if await Confirm(self._context, question).show():
            self._player.send(m.StopRound())

    async def _rename(self, seat: m.SeatInfo) -> None:
        async def take(name: str) -> None:
            await waiting(self._context, "Asking…", self._player.ask(m.RenameOther(seat.seat, name), m.RoomState))

        await Prompt(self._context, f"A new name for {seat.name}:", MAX_NAME).until_taken(take)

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

    # Changing the race

    def _changing(self, choose: Callable[[], Awaitable[m.Command | None]]) -> Callable[[], None]:
        return partial(self._screen.open, partial(self._change, choose))

    async def _change(self, choose: Callable[[], Awaitable[m.Command | None]]) -> None:
        """The match is paused while the host chooses, since its next round would close the form."""
        if not await self._may_change():
            return
        pauses = self._room.stage == "between" and not (self._room.paused or self._room.alone)
        if pauses:
            self._player.send(m.Pause(True))
        command = await choose()
        if command and self._room.alone:
            await asyncio.shield(self._start_with(command))  # The change closes the screen that this runs on.
        elif command or pauses:
            self._player.send(command or m.Pause(False))

    async def _start_with(self, change: m.Command) -> None:
        """Raises Refusal."""
        await self._player.ask(change, m.RoomState)
        self._player.send(m.Ready())

    async def _may_change(self) -> bool:
        if self._room.stage == "between":
            question = "A change ends this match. Its points stay in the evening's score. Go on?"
            return bool(await Confirm(self._context, question).show())
        if self._room.origin == "daily":
            question = "The daily maze has fixed rules. Race other mazes instead?"
            return bool(await Confirm(self._context, question).show())
        return True

    async def _choose_rules(self) -> m.SetRules | None:
        room = self._room
        fixed = (*SHAPE, "party") if room.origin == "custom" else ()
        rules = await self._context.go.choose_rules(room.rules, "done", fixed)
        return m.SetRules(rules) if rules and (rules != room.rules or room.alone or room.origin == "daily") else None

    async def _one_more_bot(self) -> m.SetRules:
        bots = sum(seat.kind == "bot" for seat in self._room.seats)
        return m.SetRules(replace(self._room.rules, bots=min(bots + 1, RULES["bots"].high)))

    async def _choose_maze_file(self) -> m.SetMaze | None:
        machine, chosen = self._context.machine, None
        assert machine

        async def take(path: str) -> None:
            nonlocal chosen
            maze = await waiting(self._context, "Reading…", machine.load_maze(path)) if path else None
            chosen = m.SetMaze(await asyncio.to_thread(raceable, maze) if maze else MazeSource())

        question = "The path of a maze file, or nothing for fresh mazes:"
        await Prompt(self._context, question, 500, complete=machine.complete_path).until_taken(take, may_be_empty=True)
        return chosen

    async def _draw_maze(self) -> m.SetMaze | None:
        source = await self._context.go.edit(offers=True)
        return m.SetMaze(source) if source else None

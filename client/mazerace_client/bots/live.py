"""Play a bot file on a server, race after race."""

import asyncio
import sys
from collections.abc import Callable

from mazerace.bots.bot_file import BotFile, checked, describe
from mazerace.errors import Refusal
from mazerace.game.actions import Action
from mazerace.game.pace import Pace
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace.text import MAX_CHAT
from mazerace_client.bots.watchdog import Watchdog
from mazerace_client.player import Player
from mazerace_client.wording import counted, ordinal, outcome_text


class LiveBot:
    """`say` is given a line for each result, and `complain` each fault the first time that it happens."""

    def __init__(
        self, file: BotFile, player: Player, say: Callable[[str], None], complain: Callable[[str], None]
    ) -> None:
        self._file, self._player, self._say, self._complain = file, player, say, complain
        self._watchdog = Watchdog(sys.stderr)
        self._faults: set[str] = set()

    async def play(self) -> None:
        """Until the connection ends, which is raised. After one match, it waits for a person to race."""
        player = self._player
        while True:
            await player.next_race()
            await self._race()
            await player.until(lambda: not player.room or player.room.phase != "race")
            if (view := player.race) and view.results and view.you is not None:
                self._say(_result(view.results.racers[view.you]))
            await player.until(self._has_a_reason_to_race)

    def _has_a_reason_to_race(self) -> bool:
        room = self._player.room
        if not room:
            raise Refusal("removed", "The bot is no longer in the room.")
        people = any(seat.kind == "person" and seat.slot is not None for seat in room.seats)
        return people or room.has_rounds_to_come

    async def _race(self) -> None:
        player, bot = self._player, None
        while player.racing and (view := player.race):
            self._watchdog.reset()
            try:
                bot = self._file.new_bot() if bot is None else bot
                choice = checked(bot.choose(view))
            except (Exception, SystemExit) as error:
                choice = Action.GIVE_UP
                self._report(describe(error))
            self._watchdog.stop()
            await self._do(choice, view)

    async def _do(self, choice: int, view: RaceView) -> None:
        player, before = self._player, (view.last_move, view.hints)
        if choice == Action.GIVE_UP:
            player.send(m.GiveUp())
            await player.until(lambda: not player.racing)
        elif choice == Action.HINT:
            await player.hint()
        elif isinstance(choice, Direction):
            await player.move(choice)
        elif choice >= Action.USE_UP:
            await player.use(Direction(choice - Action.USE_UP))
        if (view.last_move, view.hints) == before:  # Nothing was sent, and a turn passes as it would in the arena.
            await asyncio.sleep(Pace(view.rules.pace).interval / 1000)

    def _report(self, fault: str) -> None:
        if fault not in self._faults:
            self._faults.add(fault)
            self._complain(fault)
            self._player.send(m.Say(f"I give up. {fault.splitlines()[-1]}"[:MAX_CHAT]))


def _result(result: m.Result) -> str:
    outcome = result.outcome
    return f"{ordinal(outcome.place)}: {outcome_text(outcome)}, {counted(outcome.steps, 'step')}"

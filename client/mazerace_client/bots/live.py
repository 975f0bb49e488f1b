"""Play a bot file on a server, race after race."""

import asyncio
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from mazerace.bots.bot_file import BotFile
from mazerace.bots.turns import BotFault
from mazerace.errors import Refusal
from mazerace.game.actions import Action
from mazerace.game.pace import Pace
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace.protocol.race_view import RaceView
from mazerace.text import MAX_CHAT, printable
from mazerace_client.bots.bot_process import BotProcess, TimeLimits
from mazerace_client.player import Player
from mazerace_client.wording import counted, ordinal, outcome_text


class LiveBot:
    """`show` is given each line that the bot prints, and `complain` each fault the first time that it happens.

    A bot has no budget for a race here, since the race's clock runs while it thinks.
    """

    def __init__(
        self, file: BotFile, player: Player, show: Callable[[str], None], complain: Callable[[str], None]
    ) -> None:
        self._player = player
        self._show = show
        self._complain = complain
        self._process = BotProcess(file, TimeLimits())
        self._thread = ThreadPoolExecutor(1)  # It waits for the bot, so that the link is served meanwhile.
        self._faults: set[str] = set()
        player.listeners.append(self._hear)

    async def play(self, say: Callable[[str], None] | None = None, waits_for_people: bool = True) -> None:
        """Until the connection ends, which is raised. `say` is given a line for each result.

        If it `waits_for_people`, then after one match it says ready again only when a person is there to race.
        """
        player = self._player
        try:
            while True:
                await self._race()
                await player.until(lambda: not player.room or player.room.phase != "race")
                if say and (view := player.race) and view.results and view.you is not None:
                    say(_result(view.results.racers[view.you]))
                await player.until(partial(self._has_a_reason_to_race, waits_for_people))
        finally:
            self._process.kill()
            self._thread.shutdown()
            self._show_printed()
            self._process.close()

    def _hear(self, report: m.Report | None) -> None:
        if report and self._player.racing:
            self._process.hear(report)

    def _has_a_reason_to_race(self, waits_for_people: bool) -> bool:
        room = self._player.room
        if not room:
            raise Refusal("removed", "The bot is no longer in the room.")
        people = any(seat.kind == "person" and seat.slot is not None for seat in room.seats)
        return people or room.stage == "between" or not waits_for_people

    async def _race(self) -> None:
        """The bot is made before it says ready, so that a file that is slow to load does not start late."""
        player = self._player
        try:
            try:
                await self._in_thread(partial(self._process.enter, secrets.randbits(64)))
            except BotFault:
                await player.next_race()  # It races, to give up at once, since the others may be waiting for it.
                raise
            await player.next_race()
            while player.racing and (view := player.race):
                await self._do(await self._in_thread(self._process.choose), view)
        except BotFault as fault:
            self._report(str(fault))
            await self._give_up()

    async def _in_thread[T](self, work: Callable[[], T]) -> T:
        thinking = asyncio.get_running_loop().run_in_executor(self._thread, work)
        try:
            return await thinking
        finally:
            if not thinking.cancelled():
                self._show_printed()

    def _show_printed(self) -> None:
        for line in self._process.printed():
            self._show(line)

    async def _do(self, choice: int, view: RaceView) -> None:
        player, before = self._player, (view.last_move, view.hints)
        if not player.racing:  # The race ended while it thought.
            return
        if choice == Action.GIVE_UP:
            await self._give_up()
        elif choice == Action.HINT:
            await player.hint()
        elif choice < Action.HINT:
            await player.move(Direction(choice))
        elif choice >= Action.USE_UP:
            await player.use(Direction(choice - Action.USE_UP))
        if (view.last_move, view.hints) == before:  # Nothing was sent, and a turn passes as it would in the arena.
            await asyncio.sleep(Pace(view.rules.pace).interval / 1000)

    async def _give_up(self) -> None:
        if self._player.racing:
            self._player.send(m.GiveUp())
            await self._player.until(lambda: not self._player.racing)

    def _report(self, fault: str) -> None:
        if fault not in self._faults:
            self._faults.add(fault)
            lines = [printable(line) for line in fault.splitlines()]
            for line in lines:
                self._complain(line)
            self._player.send(m.Say(f"I give up. {lines[-1]}"[:MAX_CHAT]))


def _result(result: m.Result) -> str:
    outcome = result.outcome
    return f"{ordinal(outcome.place)}: {outcome_text(outcome)}, {counted(outcome.steps, 'step')}"

"""The one place that opens screens. A screen says where to go, and imports no other.

Screens that a race does not need are imported when they are opened, to keep the first frame quick.
"""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, suppress

from mazerace.bots.ghost import Run, track
from mazerace.errors import BadReplay, RecordsError, Refusal
from mazerace.game.course import MazeSource
from mazerace.game.rules import Rules, for_one
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.verify import VerifiedReplay, verify_replay
from mazerace.text import MAX_NAME, tidy
from mazerace.tour.level import BestRun, Level
from mazerace_client.draft import Draft
from mazerace_client.ui.app.context import AppContext, Attempt, ServerSession
from mazerace_client.ui.room_screens import show_room_screens
from mazerace_client.ui.screens.dialogs import Confirm, Prompt, in_slices, waiting


class Navigation:
    def __init__(self, context: AppContext) -> None:
        self._context = context

    async def play_alone(
        self, rules: Rules, source: MazeSource, ghost: Run | None = None, attempt: Attempt | None = None
    ) -> None:
        context, level = self._context, attempt.level.name if attempt else ""
        assert context.machine
        async with AsyncExitStack() as stack:
            server = await stack.enter_async_context(context.machine.solo(rules, source, ghost, level))
            player = await stack.enter_async_context(context.player(server.url, server.password, known=False))
            await player.enter()
            if not ghost:
                await stack.enter_async_context(context.machine.bots(server, context.farewell.append))
            await waiting(context, "Making the maze…", player.until(lambda: player.race or not player.room))
            await show_room_screens(ServerSession(context, player, private=True, attempt=attempt))

    async def tour(self, number: int | None = None) -> None:
        from mazerace_client.ui.screens.tour import TourScreen

        machine = self._context.machine
        assert machine
        await TourScreen(self._context, machine, await machine.tour(), number).show()

    async def try_level(self, level: Level, best: BestRun | None, has_next: bool) -> Attempt:
        machine, ghost = self._context.machine, []
        assert machine
        with suppress(BadReplay, RecordsError):  # The level can be played without its ghost.
            ghost = track(await self._verified(await machine.replay_file(best.race))) if best else []
        await self.play_alone(level.rules, level.source(), attempt=(attempt := Attempt(level, best, ghost, has_next)))
        return attempt

    async def host(self, rules: Rules, source: MazeSource, watch: bool = False) -> None:
        context = self._context
        assert context.machine
        async with AsyncExitStack() as stack:
            carries_on = await self._offer_to_carry_on()
            starting = stack.enter_async_context(context.machine.host(rules, source, context.name, watch, carries_on))
            server = await waiting(context, "Starting the server…", starting)
            player = await stack.enter_async_context(context.player(server.url, server.password))
            await player.enter(watch=watch)
            await stack.enter_async_context(context.machine.bots(server, context.farewell.append))
            assert server.invitations
            session = ServerSession(
                context,
                player,
                invitations=await anext(server.invitations),
                locked=bool(server.password),
                watch=watch,
                projector=watch,
            )
            stack.callback(context.app.start_task(_keep_inviting(session, server.invitations)).cancel)
            await show_room_screens(session)
            player.send(m.EndEvening())  # The host chose to stop. After any other end, the evening can be carried on.

    async def _offer_to_carry_on(self) -> bool:
        machine = self._context.machine
        assert machine
        if not (evening := await machine.interrupted_evening()):
            return False
        if await Confirm(self._context, f"Your last game was cut short, {evening}. Carry on with it?").show():
            return True
        await machine.end_interrupted_evening()
        return False

    async def edit(self, offers: bool = False) -> MazeSource | None:
        from mazerace_client.ui.screens.editor import Editor

        context = self._context
        assert context.machine
        context.draft = context.draft or Draft()
        return await Editor(context, context.machine, context.draft, offers).show()

    async def ask_name(self) -> None:
        context = self._context
        prompt = Prompt(context, "What is your name? Friends will see it.", MAX_NAME, answer=context.name, replace=True)
        if name := tidy(await prompt.show() or "")[:MAX_NAME]:
            context.name, context.name_is_a_guess = name, False

    async def join(self, address: str, room: str = m.MAIN_ROOM, password: str = "", watch: bool = False) -> None:
        """Raises BadInput, NoConnection or Refusal."""
        context = self._context
        async with AsyncExitStack() as stack:
            asking, player = not password, None
            while not player:
                try:
                    player = await waiting(
                        context, f"Calling {address}…", stack.enter_async_context(context.player(address, password))
                    )
                except Refusal as refusal:
                    if refusal.code != "password" or not asking:
                        raise
                    question = "That was not the password. Try again:" if password else "This game needs a password:"
                    if not (password := await Prompt(context, question, secret=True).show() or ""):
                        raise
            player.link.waits_for_host = context.machine is not None  # A guest over SSH goes with the server.
            notice = ""
            try:
                await waiting(context, "Entering…", player.enter(room, watch))
            except Refusal as refusal:
                if refusal.code not in ("room full", "removed"):
                    raise
                notice = str(refusal)
            await show_room_screens(ServerSession(context, player, watch=watch), notice)

    async def find_game(self, room: str = m.MAIN_ROOM, password: str = "", watch: bool = False) -> None:
        from mazerace_client.ui.screens.find import FindScreen

        await FindScreen(self._context, room, password, watch).show()

    async def choose_rules(self, rules: Rules, verb: str, fixed: tuple[str, ...] = ()) -> Rules | None:

        from mazerace_client.ui.screens.rules_form import RulesForm

        return await RulesForm(self._context, rules, verb, fixed).show()

    async def records(self, page: m.RecordsPage, local: bool, leaders_first: bool = False) -> None:
        from mazerace_client.ui.screens.records import RecordsScreen

        await RecordsScreen(self._context, page, self._context.machine if local else None, leaders_first).show()

    async def replay(self, file: bytes) -> None:
        """Raises BadReplay."""
        from mazerace_client.ui.screens.replay import ReplayScreen

        await ReplayScreen(self._context, await self._verified(file), file).show()

    async def race_ghost(self, file: bytes, racer: int) -> None:
        verified = await self._verified(file)
        replay = verified.replay
        run = Run.of(verified, min(racer, len(replay.entrants) - 1))
        await self.play_alone(for_one(replay.rules), MazeSource(maze=replay.maze, layout=replay.layout), run)

    async def race_challenge(self, text: str) -> None:
        """Raises BadInput."""
        from mazerace.bots.challenge import read_code

        challenge = await waiting(self._context, "Checking the code…", in_slices(read_code(text)))
        await self.play_alone(challenge.rules, challenge.source, challenge.run)

    async def rooms(self, session: ServerSession) -> None:
        from mazerace_client.ui.screens.rooms import RoomsScreen

        await RoomsScreen(session).show()

    async def lobby(self, session: ServerSession) -> None:
        from mazerace_client.ui.screens.lobby import LobbyFromResults

        if room := session.player.room:
            await LobbyFromResults(session, room).show()

    async def _verified(self, file: bytes) -> VerifiedReplay:
        return await waiting(self._context, "Checking the replay…", in_slices(verify_replay(from_bytes(file))))


async def _keep_inviting(session: ServerSession, changes: AsyncIterator[tuple[str, ...]]) -> None:
    async for invitations in changes:
        session.invitations = invitations
        session.context.app.refresh()

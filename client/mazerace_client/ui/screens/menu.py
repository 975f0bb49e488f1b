"""The menu."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from mazerace.clock import now
from mazerace.errors import BadInput
from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.modes import MODES, changed
from mazerace.game.party import PARTY_BOTS, as_party
from mazerace.game.rules import CLASSIC, DEFAULT, Fog, Rules
from mazerace_client.listening import NEEDS_SSH_EXTRA, SSH_PORT
from mazerace_client.ui.app.context import AppContext, LocalMachine
from mazerace_client.ui.drawing.board.board import Board
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.letters import draw_largest, draw_title
from mazerace_client.ui.drawing.show import chase
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.dialogs import Prompt, waiting
from mazerace_client.ui.screens.screen import KeyAction, ListScreen
from mazerace_client.wording import FOG

_FOGS: tuple[Fog, ...] = ("easy", "medium", "hard", "torch")
_LIST_HEIGHT = 7
_TALLEST_PICTURE = 14
_LONGEST_CODE = 2000
_LIVELY_FOR = 30_000


class Item(NamedTuple):
    label: str
    note: str
    task: Callable[[], Coroutine[Any, Any, object]]


class Menu(ListScreen[bool]):
    subtitle = "Find the exit through the fog, before they do."
    back = "back"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._board = Board()
        self._pressed_at = self._drawn_at = now()
        self._chase_time = 0

    def press(self, key: str) -> None:
        self._pressed_at = now()
        super().press(key)

    def items(self) -> list[Item]:
        raise NotImplementedError

    @property
    def row_count(self) -> int:
        return len(self.items())

    def actions(self) -> list[KeyAction]:
        items = self.items()
        choose = KeyAction("accept", "go", lambda: self.open(items[self.cursor].task))
        return [choose, *self.cursor_actions(), self.help_action(), KeyAction("leave", self.back, self.close)]

    def draw(self, canvas: Canvas) -> None:
        styles, items = canvas.styles, self.items()
        area = canvas.area.trim(bottom=1)
        title = 5 if area.height >= 28 else 3 if area.height >= 15 else 1
        picture = self._picture_height(canvas, area.trim(top=title + _LIST_HEIGHT + 5))
        area = area.middle(area.width, title + picture + _LIST_HEIGHT + 3)
        (draw_largest if title > 1 else draw_title)(canvas, area._replace(height=title), "MAZERACE", styles.accent)
        if picture:
            self._draw_chase(canvas, area.trim(top=title + 1)._replace(height=picture - 1))
        area = area.trim(top=title + picture)
        canvas.write(area.trim(top=1 if picture else 0), [[(self.subtitle, styles.dim)]], 0.5)
        rows: list[list[Line]] = [
            [[(item.label, styles.accent if index == self.cursor else styles.normal)], [(item.note, styles.dim)]]
            for index, item in enumerate(items)
        ]
        self.draw_list(canvas, area.trim(top=3 if picture else 2), (Column(), Column(stretchy=True)), rows)
        self.draw_footer(canvas)

    def _picture_height(self, canvas: Canvas, room: Area) -> int:
        """With a line above it, or 0 if it does not fit."""
        painter, scene = self._board.painter(canvas.theme), chase.chase_scene(0)
        room = room._replace(height=min(room.height, _TALLEST_PICTURE))
        size = painter.racing_size(scene, room)
        return painter.extent(scene, size)[1] + 1 if painter.fits(scene, size, room) else 0

    def _draw_chase(self, canvas: Canvas, area: Area) -> None:
        """It stands still when nobody has pressed a key for a while, and on a board of characters."""
        time, theme = now(), canvas.theme
        if theme.motion and theme.has_pixels and time - self._pressed_at < _LIVELY_FOR:
            self._chase_time += min(time - self._drawn_at, chase.STEP_TIME)
            canvas.again_in(chase.STEP_TIME - self._chase_time % chase.STEP_TIME)
        self._drawn_at = time
        self._board.draw(canvas, area, chase.chase_scene(self._chase_time), time)


class Difficulty(Menu):
    subtitle = "How thick is the fog?"

    def __init__(self, context: AppContext, rules: Rules, levels: tuple[Fog, ...]) -> None:
        super().__init__(context)
        self._rules, self._levels = rules, levels
        self._cursor = levels.index(context.rules.fog) if context.rules.fog in levels else 0

    def items(self) -> list[Item]:
        levels = [
            Item(fog.capitalize(), FOG[fog], partial(self._play, replace(self._rules, fog=fog))) for fog in self._levels
        ]
        if self._rules == DEFAULT:
            levels.append(Item("Classic", "the plain original game", partial(self._play, CLASSIC)))
        return [*levels, Item("Your own rules", "size, bots, rounds and more", self._own_rules)]

    async def _play(self, rules: Rules) -> None:
        self.context.rules = replace(self.context.rules, fog=rules.fog)
        await self.context.go.play_alone(rules, MazeSource())
        self.close()

    async def _own_rules(self) -> None:
        prefilled = self.context.rules if self._rules == DEFAULT else self._rules
        if rules := await self.context.go.choose_rules(prefilled, "play", fixed=("open_view",)):
            await self._play(rules)


class HostMenu(Menu):
    subtitle = "Friends on your network join with: mazerace join"

    def __init__(self, context: AppContext, machine: LocalMachine) -> None:
        super().__init__(context)
        self._machine = machine

    def items(self) -> list[Item]:
        listening = self._machine.listening
        return [
            Item("Party", "ten minutes, a new game each round", partial(self._host, as_party(DEFAULT))),
            Item("Quick race", "first to the flag wins", partial(self._host, DEFAULT)),
            Item("Custom", "choose the game and its rules", self._custom),
            Item("Password", "set" if listening.password else "none", self._set_password),
            Item(
                "SSH",
                "off" if listening.ssh_port is None else "on, for friends with nothing installed",
                self._toggle_ssh,
            ),
        ]

    async def _host(self, rules: Rules) -> None:
        await self.context.go.host(rules, MazeSource())
        self.close()

    async def _custom(self) -> None:
        if rules := await self.context.go.choose_rules(self.context.rules, "host"):
            await self._host(rules)

    async def _set_password(self) -> None:
        if (password := await Prompt(self.context, "A password, or nothing for none:", secret=True).show()) is not None:
            self._machine.listening = self._machine.listening._replace(password=password)

    async def _toggle_ssh(self) -> None:
        listening = self._machine.listening
        if not self._machine.can_serve_ssh:
            raise BadInput(NEEDS_SSH_EXTRA)
        self._machine.listening = listening._replace(ssh_port=SSH_PORT if listening.ssh_port is None else None)


class PlayMenu(Menu):
    subtitle = "Which game?"

    def items(self) -> list[Item]:
        party = partial(self.context.go.play_alone, replace(as_party(DEFAULT), bots=PARTY_BOTS), MazeSource())
        games = [
            Item(name.capitalize(), mode.sentence, partial(self._choose_fog, changed(DEFAULT, mode=name, bots=3)))
            for name, mode in MODES.items()
        ]
        return [Item("Party", "All of them, for ten minutes.", party), *games]

    async def _choose_fog(self, rules: Rules) -> None:
        await Difficulty(self.context, rules, _FOGS).show()


class MoreMenu(Menu):
    def items(self) -> list[Item]:
        context = self.context
        return [
            Item("Records", "form, bests, history and replays", self._records),
            Item("Challenge", "race a friend's run, from its code", self._challenge),
            Item("Draw a maze", "and race it", context.go.edit),
            Item("Name", context.name, context.go.ask_name),
        ]

    async def _challenge(self) -> None:
        prompt = Prompt(self.context, "Paste the code that your friend sent:", _LONGEST_CODE)
        await prompt.until_taken(self.context.go.race_challenge)

    async def _records(self) -> None:
        if machine := self.context.machine:
            page = await waiting(self.context, "Reading the records…", machine.records())
            await self.context.go.records(page, local=True)


class MainMenu(Menu):
    back = "quit"
    about = ("Every choice here is a command too: see mazerace --help.",)

    def items(self) -> list[Item]:
        context = self.context
        daily = partial(context.go.play_alone, DAILY_RULES, MazeSource(daily=True))
        return [
            Item("Tour", "start here: 24 levels, for medals", context.go.tour),
            Item("Play alone", "against the clock", lambda: Difficulty(context, DEFAULT, _FOGS).show()),
            Item("Race bots", "every game, and a party", lambda: PlayMenu(context).show()),
            Item("Daily maze", "the same for everyone today", daily),
            Item("Host", "for friends on your network", self._host),
            Item("Join", "find a friend's game", context.go.find_game),
            Item("More", "records, challenges, drawing, your name", lambda: MoreMenu(context).show()),
        ]

    async def _host(self) -> None:
        if machine := self.context.machine:
            await HostMenu(self.context, machine).show()

"""The menu."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from mazerace.game.course import DAILY_RULES, MazeSource
from mazerace.game.rules import CLASSIC, DEFAULT, Fog, Rules
from mazerace.text import MAX_NAME, tidy
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.dialogs import Prompt, waiting
from mazerace_client.ui.screens.screen import Action, ListScreen
from mazerace_client.wording import FOG


class Item(NamedTuple):
    label: str
    note: str
    task: Callable[[], Coroutine[Any, Any, object]]


class Menu(ListScreen[bool]):
    subtitle = "Find the exit through the fog, before they do."
    back = "back"

    def items(self) -> list[Item]:
        raise NotImplementedError

    @property
    def row_count(self) -> int:
        return len(self.items())

    def actions(self) -> list[Action]:
        items = self.items()
        choose = Action("accept", "go", lambda: self.open(items[self.cursor].task))
        return [choose, *self.cursor_actions(), self.help_action(), Action("leave", self.back, self.close)]

    def draw(self, canvas: Canvas) -> None:
        styles, items = canvas.styles, self.items()
        area = canvas.area.trim(bottom=1).middle(canvas.area.width, 15)
        title = 3 if area.height >= 15 else 1
        draw_title(canvas, area.trim(bottom=area.height - title), "MAZERACE", styles.accent)
        canvas.write(area.trim(top=title), [[(self.subtitle, styles.dim)]], 0.5)
        rows: list[list[Line]] = [
            [[(item.label, styles.accent if index == self.cursor else styles.normal)], [(item.note, styles.dim)]]
            for index, item in enumerate(items)
        ]
        self.draw_list(canvas, area.trim(top=title + 2), (Column(), Column()), rows)
        self.draw_footer(canvas)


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
        return [*levels, Item("Your own rules", "size, bots, rounds and more", self._own_rules)]

    async def _play(self, rules: Rules) -> None:
        self.context.rules = replace(self.context.rules, fog=rules.fog)
        await self.context.go.play_alone(rules, MazeSource())
        self.close()

    async def _own_rules(self) -> None:
        prefilled = self.context.rules if self._rules == DEFAULT else self._rules
        if rules := await self.context.go.choose_rules(prefilled, "play"):
            await self._play(rules)


class MainMenu(Menu):
    back = "quit"
    about = ("Every choice here is a command too: see mazerace --help.",)

    def items(self) -> list[Item]:
        return [
            Item("Play alone", "against the clock", partial(self._choose_fog, DEFAULT, "torch")),
            Item("Race bots", "three rivals, right now", partial(self._choose_fog, replace(DEFAULT, bots=3), "torch")),
            Item(
                "Daily maze",
                "the same for everyone today",
                partial(self.context.go.play_alone, DAILY_RULES, MazeSource(daily=True)),
            ),
            Item("Classic", "the plain original game", partial(self._choose_fog, CLASSIC)),
            Item("Host", "for friends on your network", self._host),
            Item("Join", "find a friend's game", self._join),
            Item("Records", "bests, history and replays", self._records),
            Item("Name", self.context.name, self._rename),
            Item("Quit", "", self._quit),
        ]

    async def _choose_fog(self, rules: Rules, *more: Fog) -> None:
        await Difficulty(self.context, rules, ("easy", "medium", "hard", *more)).show()

    async def _host(self) -> None:
        if rules := await self.context.go.choose_rules(self.context.rules, "host"):
            await self.context.go.host(rules, MazeSource())

    async def _join(self) -> None:
        await self.context.go.find_game()

    async def _records(self) -> None:
        if machine := self.context.machine:
            page = await waiting(self.context, "Reading the records…", machine.records())
            await self.context.go.records(page, local=True)

    async def _rename(self) -> None:
        name = await Prompt(self.context, "Your name:", MAX_NAME, answer=self.context.name).show()
        self.context.name = tidy(name or "")[:MAX_NAME] or self.context.name

    async def _quit(self) -> None:
        self.close()

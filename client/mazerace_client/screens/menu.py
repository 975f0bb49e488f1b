"""The menu."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from mazerace.course import DAILY_RULES, Choice
from mazerace.rules import CLASSIC, DEFAULT, Fog, Rules
from mazerace.text import MAX_NAME, tidy
from mazerace_client.drawing.canvas import Canvas, Line
from mazerace_client.drawing.letters import draw_title
from mazerace_client.drawing.widgets import Column
from mazerace_client.game import Game
from mazerace_client.screens.dialogs import Prompt, waiting
from mazerace_client.screens.find import FindScreen
from mazerace_client.screens.records import RecordsScreen
from mazerace_client.screens.rules_form import RulesForm
from mazerace_client.screens.screen import Action, ListScreen
from mazerace_client.screens.visit import host_game, play_alone
from mazerace_client.wording import FOG


class Item(NamedTuple):
    label: str
    note: str
    errand: Callable[[], Coroutine[Any, Any, object]]


class Menu(ListScreen[bool]):
    subtitle = "Find the exit through the fog, before they do."
    back = "back"

    def items(self) -> list[Item]:
        raise NotImplementedError

    def actions(self) -> list[Action]:
        items = self.items()
        choose = Action("accept", "go", lambda: self.open(items[self.cursor].errand))
        return [choose, *self.cursor_actions(len(items)), self.help_action(), Action("leave", self.back, self.close)]

    def draw(self, canvas: Canvas) -> None:
        pens, items = canvas.pens, self.items()
        area = canvas.area.trim(bottom=1).middle(canvas.area.width, 15)
        title = 3 if area.height >= 15 else 1
        draw_title(canvas, area.trim(bottom=area.height - title), "MAZERACE", pens.accent)
        canvas.write(area.trim(top=title), [[(self.subtitle, pens.dim)]], 0.5)
        rows: list[list[Line]] = [
            [[(item.label, pens.accent if index == self.cursor else pens.ink)], [(item.note, pens.dim)]]
            for index, item in enumerate(items)
        ]
        self.draw_list(canvas, area.trim(top=title + 2), (Column(), Column()), rows)
        self.draw_footer(canvas)


class Difficulty(Menu):
    subtitle = "How thick is the fog?"

    def __init__(self, game: Game, rules: Rules, levels: tuple[Fog, ...]) -> None:
        super().__init__(game)
        self._rules, self._levels = rules, levels
        self.cursor = levels.index(game.rules.fog) if game.rules.fog in levels else 0

    def items(self) -> list[Item]:
        levels = [
            Item(fog.capitalize(), FOG[fog], partial(self._play, replace(self._rules, fog=fog))) for fog in self._levels
        ]
        return [*levels, Item("Your own rules", "size, bots, rounds and more", self._own_rules)]

    async def _play(self, rules: Rules) -> None:
        self.game.rules = replace(self.game.rules, fog=rules.fog)
        await play_alone(self.game, rules, Choice())
        self.close()

    async def _own_rules(self) -> None:
        prefilled = self.game.rules if self._rules == DEFAULT else self._rules
        if rules := await RulesForm(self.game, prefilled, "play").show():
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
                partial(play_alone, self.game, DAILY_RULES, Choice(daily=True)),
            ),
            Item("Classic", "the plain original game", partial(self._choose_fog, CLASSIC)),
            Item("Host", "for friends on your network", self._host),
            Item("Join", "find a friend's game", self._join),
            Item("Records", "bests, history and replays", self._records),
            Item("Name", self.game.name, self._rename),
            Item("Quit", "", self._quit),
        ]

    async def _choose_fog(self, rules: Rules, *more: Fog) -> None:
        await Difficulty(self.game, rules, ("easy", "medium", "hard", *more)).show()

    async def _host(self) -> None:
        if rules := await RulesForm(self.game, self.game.rules, "host").show():
            await host_game(self.game, rules, Choice())

    async def _join(self) -> None:
        await FindScreen(self.game).show()

    async def _records(self) -> None:
        if home := self.game.home:
            await RecordsScreen(
                self.game, await waiting(self.game, "Reading the records…", home.records()), home
            ).show()

    async def _rename(self) -> None:
        name = await Prompt(self.game, "Your name:", MAX_NAME, answer=self.game.name).show()
        self.game.name = tidy(name or "")[:MAX_NAME] or self.game.name

    async def _quit(self) -> None:
        self.close()

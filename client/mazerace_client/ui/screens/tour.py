"""The tour: its chapters and levels, with the medals won."""

from collections import Counter

from mazerace.clock import now
from mazerace.game.medals import MEDALS
from mazerace.tour.chapters import all_levels, chapters, medals_won, open_levels
from mazerace.tour.level import BestRun, Level
from mazerace_client.ui.app.context import AppContext, LocalMachine
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.medals import medal_label, targets_line
from mazerace_client.ui.drawing.show import podium
from mazerace_client.ui.drawing.widgets import Column, draw_table
from mazerace_client.ui.screens.screen import KeyAction, ListScreen, Screen
from mazerace_client.wording import counted, measured


class TourScreen(ListScreen[None]):
    """Given the `number` of a level, it goes straight into it."""

    about = ("Each level is the same every time, so it can be learnt. Medals open the later chapters.",)

    def __init__(
        self, context: AppContext, machine: LocalMachine, bests: dict[str, BestRun], number: int | None
    ) -> None:
        super().__init__(context)
        self._machine, self._bests, self._levels = machine, bests, all_levels()
        self._chapters = [chapter for chapter in chapters() for _ in chapter.levels]
        to_do = (index for index, level in enumerate(open_levels(bests)) if not level.medal(bests.get(level.name)))
        self._cursor = number - 1 if number else next(to_do, 0)
        if number:
            self.open(self._play)

    @property
    def row_count(self) -> int:
        return len(self._levels)

    def actions(self) -> list[KeyAction]:
        return [KeyAction("accept", "play", lambda: self.open(self._play)), *self.cursor_actions(), *super().actions()]

    async def _play(self) -> None:
        while (missing := self._missing(self.cursor)) <= 0:
            level, is_last = self._levels[self.cursor], self.cursor + 1 == len(self._levels)
            attempt = await self.context.go.try_level(level, self._bests.get(level.name), not is_last)
            self._bests = await self._machine.tour()
            if attempt.then == "back":
                return
            if attempt.then == "next" and is_last:
                await _Ending(self.context, self._bests).show()
                return
            self._cursor = self.cursor + (attempt.then == "next")
        self.notify(f"Win {counted(missing, 'more medal')} to open this chapter.")

    def _missing(self, index: int) -> int:
        return self._chapters[index].needs - medals_won(self._bests)

    def draw(self, canvas: Canvas) -> None:
        styles, chosen, chapter = canvas.styles, self._levels[self.cursor], self._chapters[self.cursor]
        won = f"{medals_won(self._bests)} of {len(self._levels)} medals"
        area = self.draw_header(canvas, "Tour", won, chapter.name).trim(left=1, right=1)
        area = area.middle(min(area.width, 72), len(self._levels) + 3)
        rows = [self._row(canvas, index, level) for index, level in enumerate(self._levels)]
        columns = Column(stretchy=True), Column(align=1), Column(), Column(), Column(align=1)
        draw_table(canvas, area.trim(bottom=3), columns, rows, self.cursor, 0.5, pointer=False)
        missing = self._missing(self.cursor)
        locked: Line = [(f"Opens with {counted(missing, 'more medal')}.", styles.hint)]
        below = [[(chosen.idea, styles.normal)], locked if missing > 0 else targets_line(canvas, chosen.targets)]
        canvas.write(area.trim(top=area.height - 2), below, 0.5)
        self.draw_footer(canvas)

    def _row(self, canvas: Canvas, index: int, level: Level) -> list[Line]:
        styles, chapter, best = canvas.styles, self._chapters[index], self._bests.get(level.name)
        is_locked, value = self._missing(index) > 0, level.measure(best)
        style = styles.accent if index == self.cursor else styles.dim if is_locked else styles.normal
        return [
            [(chapter.name if level is chapter.levels[0] else "", styles.strong)],
            [("►" if index == self.cursor else " ", styles.accent), (f"{index + 1:>3}", styles.dim)],
            [(level.name, style)],
            medal_label(canvas, level.medal(best)),
            [
                (
                    ("locked" if is_locked else "") if value is None else measured(value, level.targets.by_score),
                    styles.dim,
                )
            ],
        ]


class _Ending(Screen[None]):
    """The racer on the top step, with a bot and the minotaur below."""

    def __init__(self, context: AppContext, bests: dict[str, BestRun]) -> None:
        super().__init__(context)
        self._medals = Counter(level.medal(bests.get(level.name)) for level in all_levels())
        self._shown_at = now()

    def actions(self) -> list[KeyAction]:
        return [KeyAction("accept", "levels", self.close), *super().actions()]

    def draw(self, canvas: Canvas) -> None:
        styles, medals = canvas.styles, self._medals
        area = self.draw_header(canvas, "Tour", "The end").middle(canvas.area.width, podium.MOST_HEIGHT + 8)
        to_gild = len(all_levels()) - medals["gold"]
        onward = f"{counted(to_gild, 'level')} can still be made gold." if to_gild else "Every level is gold."
        lines: list[Line] = [
            [
                span
                for medal in MEDALS
                for span in (*medal_label(canvas, medal), (f" {medals[medal]} {medal}  ", styles.normal))
            ],
            *canvas.wrap([(f"You have finished the tour. {onward}", styles.strong)], area.width - 2),
        ]
        winners = [
            podium.Winner(place=1, colour=0, part="person", lines=[[(self.context.name, styles.racer(0, bold=True))]]),
            podium.Winner(place=2, colour=1, part="bot", lines=[[("the bots", styles.dim)]]),
            podium.Winner(place=3, colour=2, part="minotaur", lines=[[("the minotaur", styles.dim)]]),
        ]
        draw_title(canvas, area._replace(height=4), "THE END", styles.accent)
        if (steps := area.trim(top=4, bottom=len(lines))).height >= podium.LEAST_HEIGHT:
            podium.draw_podium(canvas, steps, winners, now() - self._shown_at)
        canvas.write(area.trim(top=area.height - len(lines)), lines, 0.5)
        self.draw_footer(canvas)

"""The results: the fog lifts on the whole maze, with each racer's trail and the shortest way."""

from collections.abc import Callable

from mazerace.clock import now
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board import Scene
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import chat_line
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.overview import draw_whole, overview_size
from mazerace_client.ui.drawing.podium import PODIUM_HEIGHT, draw_podium
from mazerace_client.ui.drawing.result_table import draw_results
from mazerace_client.ui.drawing.theme import Tile
from mazerace_client.ui.drawing.trails import lifting, with_trails
from mazerace_client.ui.drawing.widgets import draw_bar, fitting, racer_label
from mazerace_client.ui.screens.dialogs import waiting
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.saving import save_replay
from mazerace_client.ui.screens.screen import Action
from mazerace_client.wording import clock, daily_line, ordinal, short

_LIFT_TIME = 700
_TABLE_WIDTH = 39
_BANNER_HEIGHT = 4


class ResultsScreen(MazeScreen):
    holds_mouse = False  # The daily maze's line is here to be copied.

    about = (
        "The bright line is a shortest way, and steps are shown against it.",
        "In a match you score a point for each racer that you beat, and one for finishing.",
    )

    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        assert self.view.results
        self._results = self.view.results
        self._order = sorted(range(len(self.view.entrants)), key=lambda i: self._results.racers[i].outcome.place)
        self._cursor = self._order.index(self.view.you) if self.view.you is not None else 0
        self._mine = None if self.view.you is None else self._results.racers[self.view.you]
        self._painted: tuple[int, bytes] | None = None
        self._share = ""
        if self._results.day and self._mine:
            self._share = daily_line(self._results.day, self._mine, len(self._results.way))
            self.context.farewell[:] = self.context.farewell[:1] or [
                self._share
            ]  # The first attempt is the one to share.

    @property
    def row_count(self) -> int:
        return len(self._order)

    @property
    def _on_podium(self) -> bool:
        return self.match_over and not self.zoomed_out

    def _leaders(self) -> list[m.SeatInfo]:
        return sorted((seat for seat in self.room.seats if seat.slot is not None), key=lambda seat: -seat.points)

    # Keys

    def actions(self) -> list[Action]:
        again = "rematch" if self.match_over else "next round" if self.is_match else "again"
        actions = [*self.ready_action(again), Action("replay", "replay", lambda: self.open(self._replay))]
        actions.append(Action("map", "table" if self.zoomed_out else "maze", self.toggle_map))
        if not self.room.alone:
            actions.append(Action("lobby", "lobby", lambda: self.open(self._lobby)))
        if self.context.machine:
            actions.append(Action("ghost", "ghost", lambda: self.open(self._ghost)))
            actions.append(Action("save", "save", lambda: self.open(self._save)))
        hosting = [a._replace(in_footer=a.name == "rules" and not self.mid_match) for a in self.hosting.actions()]
        trails = self.cursor_actions("trails")
        return [*actions, *self.chat_action(), *hosting, *trails, *self.between_races(), *super().actions()]

    async def _file(self) -> bytes:
        return (await waiting(self.context, "Fetching the replay…", self.player.ask(m.AskReplay(), m.ReplayFile))).data

    async def _lobby(self) -> None:
        await self.context.go.lobby(self.session)

    async def _replay(self) -> None:
        await self.context.go.replay(await self._file())

    async def _ghost(self) -> None:
        await self.context.go.race_ghost(await self._file(), self._order[self.cursor])

    async def _save(self) -> None:
        await save_replay(self, await self._file())

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        draw_bar(canvas, 0, self._headlines(canvas))
        area, known = canvas.area.trim(1, 1), self.view.known
        if self.zoomed_out:
            self._draw_picture(canvas, area)
            self.draw_foot(canvas, chat_shown=False)
            return
        chat_shown = area.height >= 34
        width, height = overview_size(canvas.theme, known.rows, known.cols)
        if self._on_podium:
            width, height = _TABLE_WIDTH, PODIUM_HEIGHT

        def notes(width: int) -> list[Line]:
            chat = [chat_line(canvas, line) for line in self.player.chat[-3:]] if chat_shown else []
            return [part for note in (*self._notes(canvas, width), *chat) for part in canvas.wrap(note, width)]

        below = notes(area.width - 2)
        if height + len(self._order) + 1 + len(below) > area.height and area.width >= 2 * _TABLE_WIDTH:
            self._draw_side_by_side(canvas, area, width, notes)
        else:
            self._draw_stacked(canvas, area, height, below)
        self.draw_foot(canvas, chat_shown)

    def _draw_side_by_side(self, canvas: Canvas, area: Area, width: int, notes: Callable[[int], list[Line]]) -> None:
        picture = area.trim(right=max(_TABLE_WIDTH + 2, min(area.width - width - 2, area.width // 2)))
        self._draw_picture(canvas, picture)
        area = area.trim(left=picture.width + 1, right=1)
        self._draw_table(canvas, area.middle(area.width, len(self._order) + 2 + len(lines := notes(area.width))), lines)

    def _draw_stacked(self, canvas: Canvas, area: Area, height: int, notes: list[Line]) -> None:
        known, rest = self.view.known, len(self._order) + 1 + len(notes)
        spare = max(area.height - rest, 0)
        escaped = self._mine is not None and self._mine.outcome.time is not None and not self.match_over
        banner = _BANNER_HEIGHT if escaped and spare - height >= _BANNER_HEIGHT + 2 else 0
        if known.rows + 2 <= spare - banner and 2 * (known.cols + 2) <= area.width and not self._on_podium:
            height = max(height, known.rows + 2)
        height = min(height, spare)
        gap = int(spare - height - banner >= 2)
        area = area.trim(top=bool(banner)).middle(area.width, banner + height + rest + 2 * gap)
        if banner:
            draw_title(canvas, area.trim(bottom=area.height - banner + 1), "ESCAPED", canvas.styles.good)
        area = area.trim(top=banner)
        if height >= 4:
            self._draw_picture(canvas, area.trim(bottom=area.height - height))
        self._draw_table(canvas, area.trim(top=height + gap, left=1, right=1), notes)

    def _draw_table(self, canvas: Canvas, area: Area, notes: list[Line]) -> None:
        totals = {seat.name: seat.points for seat in self.room.seats} if self.is_match else None
        draw_results(canvas, area.trim(bottom=len(notes)), self.view, self._order, self.cursor, totals)
        canvas.write(area.trim(top=max(area.height - len(notes), 0)), notes, 0.5)

    def _draw_picture(self, canvas: Canvas, area: Area) -> None:
        if self._on_podium:
            draw_podium(canvas, area, self._leaders())
            return
        view, chosen = self.view, self._order[self.cursor]
        if not self._painted or self._painted[0] != chosen:
            others = reversed(self._order) if canvas.theme.coloured else ()  # Only colour tells trails apart.
            self._painted = chosen, with_trails(view, (*others, chosen))
        tiles, rows, cols = self._painted[1], view.known.rows, view.known.cols
        if (share := (now() - self.shown_at) / _LIFT_TIME) < 1:
            canvas.again_in(30)
            tiles = lifting(tiles, rows, cols, share)
        scene = Scene(rows, cols, tiles, {view.start: Tile.START} | self.ends())
        draw_whole(canvas, area, scene)

    def _headlines(self, canvas: Canvas) -> list[Line]:
        styles, mine = canvas.styles, self._mine
        items: list[Line] = []
        if mine and mine.outcome.time is not None:
            place = f" {ordinal(mine.outcome.place)}" * (len(self._order) > 1)
            items.append([(f"Finished{place} in {clock(mine.outcome.time, 2)}", styles.good)])
            if not place:
                items.append([("You escaped!", styles.strong)])
        elif mine:
            items.append([("You did not get out", styles.bad)])
        items.append([("Results", styles.accent)])
        if self.is_match:
            items.append([("Match over" if self.match_over else self.round_label(), styles.normal)])
        first = self._order[0]
        if first != self.view.you and self._results.racers[first].outcome.time is not None:
            who = self.view.entrants[first]
            items.append([(f"{short(who.name)} was first", styles.racer(who.slot))])
        if self._results.seed is not None and not self._results.day:
            items.append([(f"seed {self._results.seed}", styles.dim)])
        return items

    def _notes(self, canvas: Canvas, width: int) -> list[Line]:
        styles, mine = canvas.styles, self._mine
        notes: list[Line] = []
        if self.mid_match and len(self._order) > 1:
            scores = [
                [*racer_label(canvas, short(s.name), s.slot), (f" {s.points}", styles.strong)] for s in self._leaders()
            ]
            notes.append(fitting(canvas, [[("Standings", styles.dim)], *scores], width))
        if mine and (verdict := mine.verdict) and (time := mine.outcome.time) is not None:
            former = verdict.former_best
            if verdict.best:
                gain = "" if former is None else f" {(former - time) / 1000:.2f} s faster."
                notes.append([(f"★ New personal best!{gain} ★", styles.hint)])
            elif verdict.marks:
                notes.append([(f"Not ranked: {', '.join(verdict.marks)}.", styles.dim)])
            elif former is not None:
                notes.append([(f"Your best is {clock(former, 2)}.", styles.dim)])
        if self._share:
            notes.append([(self._share, styles.strong)])
        verb = "for a rematch" if self.match_over else "to go on" if self.is_match else "to go again"
        return [*notes, self.waiting_line(canvas, verb)]

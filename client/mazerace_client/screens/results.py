"""The results: the fog lifts on the whole maze, with each racer's trail and the shortest way."""

from mazerace import messages as m
from mazerace.packing import unpack_bits
from mazerace_client.drawing.board import Scene
from mazerace_client.drawing.canvas import Area, Canvas, Line
from mazerace_client.drawing.letters import draw_title
from mazerace_client.drawing.overview import draw_whole, overview_size
from mazerace_client.drawing.podium import draw_podium
from mazerace_client.drawing.theme import Tile
from mazerace_client.drawing.widgets import Column, draw_bar, draw_table, racer_label
from mazerace_client.player import now
from mazerace_client.screens.dialogs import waiting
from mazerace_client.screens.replay import race_ghost, save_replay, show_replay
from mazerace_client.screens.screen import Action
from mazerace_client.screens.seated import Visit
from mazerace_client.screens.track import Trackside
from mazerace_client.wording import clock, daily_line, ordinal

_LIFT_TIME = 700
_TABLE_WIDTH = 38


class ResultsScreen(Trackside):
    about = ("The bright line is a shortest way. Steps are yours against the fewest possible.",)

    def __init__(self, visit: Visit, room: m.RoomState) -> None:
        super().__init__(visit, room)
        assert self.view.results
        self._results = self.view.results
        self._order = sorted(range(len(self.view.entrants)), key=lambda i: self._results.racers[i].outcome.place)
        self.cursor = self._order.index(self.view.you) if self.view.you is not None else 0
        self._mine = None if self.view.you is None else self._results.racers[self.view.you]
        self._shown_at = now()
        self._painted: tuple[int, bytes] | None = None
        self._share = ""
        if self._results.day and self._mine:
            self._share = daily_line(self._results.day, self._mine, len(self._results.way))
            self.game.farewell.append(self._share)

    @property
    def _is_match(self) -> bool:
        return self.room.rules.rounds > 1

    @property
    def _match_over(self) -> bool:
        return self._is_match and self.room.round == self.room.rules.rounds and self.room.phase == "results"

    def actions(self) -> list[Action]:
        again = "rematch" if self._match_over else "next round" if self._is_match else "again"
        actions = [*self.ready_action(again), Action("replay", "replay", lambda: self.open(self._replay))]
        if self._match_over:
            actions.append(Action("map", "podium" if self.zoomed_out else "maze", self.toggle_map))
        if self.game.home:
            actions.append(Action("ghost", "ghost", lambda: self.open(self._ghost)))
            actions.append(Action("save", "save", lambda: self.open(self._save)))
        *chat, help, leave = super().actions()
        trails = self.cursor_actions(len(self._order), "trails")
        # New rules would end a match, so that key is not offered while one is on.
        hosting = [a._replace(in_footer=a.in_footer and again != "next round") for a in self.host_actions()]
        return [*actions, *chat, *hosting, *trails, *self.between_races(), help, leave]

    def draw(self, canvas: Canvas) -> None:
        draw_bar(canvas, 0, self._headlines(canvas))
        area = canvas.area.trim(1, 1)
        verb = "for a rematch" if self._match_over else "for the next round" if self._is_match else "to go again"
        notes = [*self._notes(canvas, area.width - 2), self.waiting_line(canvas, verb)]
        chat = [self.chat_line(canvas, line) for line in self.player.chat[-3:]] if area.height >= 34 else []
        known, table = self.view.known, len(self._order) + 1
        width, height = overview_size(canvas.theme, known.rows, known.cols)
        spare = area.height - table - len(notes) - len(chat)
        if spare < height and area.width >= _TABLE_WIDTH + 40:
            picture = area.trim(bottom=len(notes), right=max(_TABLE_WIDTH + 1, area.width - width - 2))
            beside = area.trim(bottom=len(notes), left=picture.width + 1).middle(area.width, table)
            self._draw_picture(canvas, picture)
            self._draw_table(canvas, beside)
            canvas.write(area.trim(top=area.height - len(notes), left=1, right=1), notes, 0.5)
        else:
            self._draw_stacked(canvas, area, height, [*notes, *chat])
        self.draw_foot(canvas, chat_shown=bool(chat))

    def _draw_stacked(self, canvas: Canvas, area: Area, height: int, notes: list[Line]) -> None:
        known, table = self.view.known, min(len(self._order) + 1, area.height - len(notes))
        spare = area.height - table - len(notes)
        escaped = self._mine is not None and self._mine.outcome.time is not None and not self._match_over
        height = max(height, 9 * self._match_over)
        banner = 4 if escaped and spare - height >= 6 else 0
        close_up = known.rows + 2 <= spare - banner and 2 * (known.cols + 2) <= area.width
        height = min(max(known.rows + 2, height) if close_up else height, spare)
        gap = int(spare - height - banner >= 2)
        area = area.middle(area.width, banner + height + table + len(notes) + 2 * gap)
        if banner:
            draw_title(canvas, area.trim(bottom=area.height - 3), "ESCAPED", canvas.pens.good)
        area = area.trim(top=banner)
        if height >= 4:
            self._draw_picture(canvas, area.trim(bottom=area.height - height))
        area = area.trim(top=height + gap, left=1, right=1)
        self._draw_table(canvas, area.trim(bottom=area.height - table))
        canvas.write(area.trim(top=table + gap), notes, 0.5)

    def _headlines(self, canvas: Canvas) -> list[Line]:
        pens, mine = canvas.pens, self._mine
        items: list[Line] = [[("Results", pens.accent)]]
        if mine and mine.outcome.time is not None:
            place = f" {ordinal(mine.outcome.place)}" * (len(self._order) > 1)
            items = [[(f"Finished{place} in {clock(mine.outcome.time, 2)}", pens.good)], *items]
            if not place:
                items.insert(1, [("You escaped!", pens.strong)])
        if self._is_match:
            items.append([("Match over" if self._match_over else self.round_label(), pens.ink)])
        if self._results.seed is not None and not self._results.day:
            items.append([(f"seed {self._results.seed}", pens.dim)])
        return items

    def _notes(self, canvas: Canvas, width: int) -> list[Line]:
        pens, mine, notes = canvas.pens, self._mine, []
        if mine and (verdict := mine.verdict) and (time := mine.outcome.time) is not None:
            former = verdict.former_best
            if verdict.best:
                gain = "" if former is None else f" {(former - time) / 1000:.2f} s faster."
                notes.append([(f"★ New personal best!{gain} ★", pens.hint)])
            elif verdict.marks:
                notes.append([(f"Not ranked: {', '.join(verdict.marks)}.", pens.dim)])
            elif former is not None:
                notes.append([(f"Your best is {clock(former, 2)}.", pens.dim)])
        if self._share:
            notes.append([(self._share, pens.strong)])
        return [part for note in notes for part in canvas.wrap(note, width)]

    def _draw_table(self, canvas: Canvas, area: Area) -> None:
        pens, rows = canvas.pens, []
        totals = {seat.name: seat.points for seat in self.room.seats}
        for racer in self._order:
            who, result = self.view.entrants[racer], self._results.racers[racer]
            outcome = result.outcome
            time = (
                (f"{outcome.left} to go", pens.dim) if outcome.time is None else (clock(outcome.time, 2), pens.strong)
            )
            points = [[(f"+{result.points} ", pens.dim), (f"{totals.get(who.name, '-'):>2}", pens.accent)]]
            rows.append(
                [
                    [(str(outcome.place), pens.ink)],
                    racer_label(canvas, who.name, who.slot, racer == self.view.you),
                    [time],
                    *(points if self._is_match else ()),
                    [(str(outcome.steps), pens.ink), (f"/{len(self._results.way)}", pens.dim)],
                    [(str(outcome.hints), pens.ink)],
                ]
            )
        titles = ("time", *["points"] * self._is_match, "steps", "hints")
        columns = Column(align=1), Column(stretchy=True), *(Column(title, 1) for title in titles)
        draw_table(canvas, area, columns, rows, self.cursor, 0.5, pointer=len(rows) > 1 and area.width > 44)

    def _draw_picture(self, canvas: Canvas, area: Area) -> None:
        if self._match_over and not self.zoomed_out:
            racers = [seat for seat in self.room.seats if seat.slot is not None]
            draw_podium(canvas, area, sorted(racers, key=lambda seat: -seat.points))
            return
        view, tiles = self.view, self._paint()
        rows, cols = view.known.rows, view.known.cols
        if (lifted := (now() - self._shown_at) / _LIFT_TIME) < 1:
            canvas.again_in(30)
            # The fog rolls back from the bottom right, where most exits are.
            fogged = (max(min(int((1 - lifted) * (rows + cols)) - row, cols), 0) for row in range(rows))
            tiles = b"".join(bytes(n) + tiles[row * cols + n : (row + 1) * cols] for row, n in enumerate(fogged))
        draw_whole(canvas, area, Scene(rows, cols, tiles, {view.start: Tile.START} | self.ends()))

    def _paint(self) -> bytes:
        """The maze, then every trail with the chosen racer's last, then the shortest way."""
        chosen, view = self._order[self.cursor], self.view
        if not self._painted or self._painted[0] != chosen:
            assert view.open_maze
            count, picture = len(view.open_maze), int.from_bytes(view.open_maze)
            for racer in (*reversed(self._order), chosen) if self.game.stage.pens.theme.coloured else (chosen,):
                trail = int.from_bytes(unpack_bits(self._results.racers[racer].trail, count))
                picture = picture & ~(trail * 0xFF) | trail * (Tile.TRACK + view.entrants[racer].slot)
            tiles = bytearray(picture.to_bytes(count))
            for square in view.known.follow(view.start, self._results.way):
                tiles[square] = Tile.HINT
            self._painted = chosen, bytes(tiles)
        return self._painted[1]

    async def _file(self) -> bytes:
        return (await waiting(self.game, "Fetching the replay…", self.player.ask(m.AskReplay(), m.ReplayFile))).data

    async def _replay(self) -> None:
        await show_replay(self.game, await self._file())

    async def _ghost(self) -> None:
        await race_ghost(self.game, await self._file(), self._order[self.cursor])

    async def _save(self) -> None:
        await save_replay(self, await self._file())

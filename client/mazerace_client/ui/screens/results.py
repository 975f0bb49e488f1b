"""The results: the fog lifts on the whole maze, with each racer's trail and the shortest way."""

from collections.abc import Callable

from mazerace.bots.ghost import can_have_ghost
from mazerace.clock import now
from mazerace.game.medals import Targets
from mazerace.game.modes import MODES
from mazerace.game.racer import Outcome
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board import Scene, largest_scale
from mazerace_client.ui.drawing.canvas import Area, Canvas, Line
from mazerace_client.ui.drawing.chat import chat_line
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.map_view import MapView, small_size
from mazerace_client.ui.drawing.medals import medal_line
from mazerace_client.ui.drawing.podium import PODIUM_HEIGHT, draw_podium
from mazerace_client.ui.drawing.result_notes import award_lines, verdict_lines, vote_lines
from mazerace_client.ui.drawing.result_table import draw_match_table, draw_results
from mazerace_client.ui.drawing.theme import THING_TILES, Tile
from mazerace_client.ui.drawing.trails import lifting, with_trails
from mazerace_client.ui.drawing.widgets import draw_bar
from mazerace_client.ui.screens.dialogs import waiting
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.saving import save_replay
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import clock, daily_line, ordinal, places, short, team_name

_LIFT_TIME = 700
_SETTLE_TIME = 700  # Longer than a keyboard waits before it repeats.
_QUIET_TIME = 150
_RACING_KEYS = ("up", "down", "left", "right", "accept")
_LARGEST_LIFTED = 10_000  # squares. Beyond this each frame of the lifting would take too long.
_TABLE_WIDTH = 39
_BANNER_HEIGHT = 4
_LEAST_PICTURE = 11  # lines. Less of a maze than this tells nothing, and the map shows it whole.


class ResultsScreen(MazeScreen):
    holds_mouse = False  # The daily maze's line is here to be copied.
    about = (
        "The bright line is a shortest way, and steps are shown against it.",
        "Par is how long reference bots take over this maze. Gold is 0.8 of it, silver 1.1 and bronze 1.5.",
        "In a match you get a point for each racer that you beat, and one for finishing.",
        "Of those with the same score, the first out comes first.",
    )

    def __init__(self, session: ServerSession, room: m.RoomState) -> None:
        super().__init__(session, room)
        assert self.view.results
        self._first_results = self.view.results
        self._settles_at = self.shown_at + _SETTLE_TIME
        self._order = sorted(range(len(self.view.entrants)), key=lambda i: self._results.racers[i].outcome.place)
        self._cursor = self._order.index(self.view.you) if self.view.you is not None else 0
        self._picture = MapView()
        self._painted: tuple[int, bytes] | None = None
        if self._share and not any(line.startswith(self._share.partition(":")[0]) for line in self.context.farewell):
            self.context.farewell.append(self._share)  # The first attempt is the one to share.

    @property
    def _results(self) -> m.Results:
        """They come again if par was late."""
        return self.view.results or self._first_results

    @property
    def _mine(self) -> m.Result | None:
        return None if self.view.you is None else self._results.racers[self.view.you]

    @property
    def _share(self) -> str:
        return daily_line(self._results, self._mine) if self._results.day and self._mine else ""

    @property
    def row_count(self) -> int:
        return len(self.room.final) if self._on_podium else len(self._order)

    @property
    def outcome(self) -> Outcome | None:
        return self._mine.outcome if self._mine else None

    @property
    def _on_podium(self) -> bool:
        return self.match_over and not self.map

    @property
    def _chosen(self) -> int:
        return self._order[0 if self._on_podium else self.cursor]

    # Keys

    def press(self, key: str) -> None:
        """A key that steers or uses an item was meant for the race, until such keys have stopped coming."""
        actions = (*_RACING_KEYS, "item") if self.view.rules.items else _RACING_KEYS
        is_for_the_race = self.session.draft is None and self.context.keys.action_for(key, actions)
        if is_for_the_race and self._mine and now() < self._settles_at:
            self._settles_at = max(self._settles_at, now() + _QUIET_TIME)
        else:
            super().press(key)

    def once_settled(self, canvas: Canvas, prompt: Line) -> Line:
        """Nobody is asked to press a key that would do nothing yet."""
        if (left := self._settles_at - now()) <= 0:
            return prompt
        canvas.again_in(left)
        return [(" " * canvas.width(prompt), canvas.styles.normal)]

    def actions(self) -> list[KeyAction]:
        again = "rematch" if self.match_over else "next round" if self.is_match else "again"
        hosting = [a._replace(in_footer=a.name in self._shown_to_host()) for a in self.hosting.actions()]
        looking = self.map_actions() if self.map else self.vote_actions()
        actions = [*self.ready_action(again), *looking, *[a for a in hosting if a.name != "rules"], *self.chat_action()]
        actions += [
            KeyAction("replay", "replay", lambda: self.open(self._replay)),
            *([] if self.map else self.map_actions()),
        ]
        if not self.room.alone:
            actions.append(KeyAction("lobby", "lobby", lambda: self.open(self.look_in_on_lobby)))
        if self.context.machine:
            if can_have_ghost(self.view.rules):
                actions.append(KeyAction("ghost", "ghost", lambda: self.open(self._ghost)))
            actions.append(self.save_action())
        actions += [
            *[a for a in hosting if a.name == "rules"],
            *self.cursor_actions("" if self.map else "choose" if self._on_podium else "trails"),
        ]
        return [*actions, *self.between_races(), *super().actions()]

    def map_actions(self) -> list[KeyAction]:
        toggle = KeyAction("map", "table" if self.map else "maze", self.toggle_map)
        return [toggle, *map_actions(self.map, with_arrows=True)] if self.map else [toggle]

    def save_action(self) -> KeyAction:
        return KeyAction("save", "save", lambda: self.open(self._save))

    def _shown_to_host(self) -> list[str]:
        shown = ["pause" if self.room.is_mid_match else "rules", "let_in"]
        return [*shown, "start_now"] if self.session.projector else shown

    async def _file(self) -> bytes:
        return (await waiting(self.context, "Fetching the replay…", self.player.ask(m.AskReplay(), m.ReplayFile))).data

    async def _replay(self) -> None:
        await self.context.go.replay(await self._file())

    async def _ghost(self) -> None:
        await self.context.go.race_ghost(await self._file(), self._chosen)

    async def _save(self) -> None:
        await save_replay(self, await self._file())

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        draw_bar(canvas, 0, self._headlines(canvas))
        area, known = canvas.area.trim(1, 1), self.view.known
        if self.map:
            self._draw_picture(canvas, area)
            self.draw_foot(canvas, chat_shown=False)
            return
        chat_shown = area.height >= 34
        width, height = small_size(canvas.theme, known.rows, known.cols)
        if self._on_podium:
            width, height = _TABLE_WIDTH, PODIUM_HEIGHT

        def notes(width: int) -> list[Line]:
            chat = [chat_line(canvas, line) for line in self.player.feed[-3:]] if chat_shown else []
            return [part for note in (*self.notes(canvas, width), *chat) for part in canvas.wrap(note, width)]

        below = notes(area.width - 2)
        is_tall = height + self.row_count + 1 + len(below) > area.height or 2 * self.row_count > area.height
        if is_tall and area.width >= 2 * _TABLE_WIDTH:
            self._draw_side_by_side(canvas, area, width, notes)
        else:
            self._draw_stacked(canvas, area, height, below)
        self.draw_foot(canvas, chat_shown)

    def _draw_side_by_side(self, canvas: Canvas, area: Area, width: int, notes: Callable[[int], list[Line]]) -> None:
        picture = area.trim(right=max(_TABLE_WIDTH + 2, min(area.width - width - 2, area.width // 2)))
        self._draw_picture(canvas, picture)
        area = area.trim(left=picture.width + 1, right=1)
        self._draw_table(canvas, area.middle(area.width, self.row_count + 2 + len(lines := notes(area.width))), lines)

    def _draw_stacked(self, canvas: Canvas, area: Area, height: int, notes: list[Line]) -> None:
        known, rest = self.view.known, self.row_count + 1 + len(notes)
        spare = max(area.height - rest, 0)
        escaped = self._mine is not None and self._mine.outcome.time is not None and not self.match_over
        banner = _BANNER_HEIGHT if escaped and spare - height >= _BANNER_HEIGHT + 2 else 0
        if banner:
            area, spare = area.trim(top=1), spare - 1
        if not self._on_podium:
            scale = largest_scale(known.rows, known.cols, area._replace(height=spare - banner))
            height = max(height, scale * (known.rows + 2))
        whole, height = height, min(height, spare)
        if height < min(whole, _LEAST_PICTURE):
            height = 0
        gap = int(spare - height - banner >= 2)
        area = area.middle(area.width, banner + height + rest + 2 * gap)
        if banner:
            draw_title(canvas, area.trim(bottom=area.height - banner + 1), "ESCAPED", canvas.styles.good)
        area = area.trim(top=banner)
        if height:
            self._draw_picture(canvas, area.trim(bottom=area.height - height))
        self._draw_table(canvas, area.trim(top=height + gap, left=1, right=1), notes)

    def _draw_table(self, canvas: Canvas, area: Area, notes: list[Line]) -> None:
        room, notes = self.room, notes[-max(area.height - 2, 1) :]
        table = area.trim(bottom=len(notes))
        if self._on_podium:
            draw_match_table(canvas, table, room, self.cursor)
        else:
            totals = {seat.name: seat.points for seat in room.seats} if self.is_match else None
            draw_results(canvas, table, self.view, self._order, self.cursor, totals)
        canvas.write(area.trim(top=max(area.height - len(notes), 0)), notes, 0.5)

    def _draw_picture(self, canvas: Canvas, area: Area) -> None:
        if self._on_podium:
            draw_podium(canvas, area, self.room.final)
            return
        view, chosen, maze = self.view, self._chosen, self._results.maze
        if not self._painted or self._painted[0] != chosen:
            others = reversed(self._order) if canvas.theme.coloured else ()  # Only colour tells trails apart.
            self._painted = chosen, with_trails(view, (*others, chosen))
        tiles = self._painted[1]
        if (share := (now() - self.shown_at) / _LIFT_TIME) < 1 and len(tiles) <= _LARGEST_LIFTED:
            canvas.again_in(30)
            tiles = lifting(tiles, maze.rows, maze.cols, share)
        marks = {thing.square: int(THING_TILES.get(thing.kind, Tile.UNKNOWN)) for thing in self._results.things}
        marks |= {view.start: Tile.START} | dict.fromkeys(maze.exits, Tile.EXIT)
        (self.map or self._picture).draw(canvas, area, Scene(maze.rows, maze.cols, tiles, marks), view.square)

    def _headlines(self, canvas: Canvas) -> list[Line]:
        styles, mine = canvas.styles, self._mine
        items: list[Line] = []
        final = self.room.final if self._on_podium else []
        ranks = dict(zip((seat.seat for seat in final), places([seat.points for seat in final]), strict=True))
        if rank := ranks.get(self.room.you):
            items.append([(f"You came {ordinal(rank)} in the match", styles.good if rank == 1 else styles.strong)])
        elif mine:
            outcome = mine.outcome
            place = f" {ordinal(outcome.place)}" if len(self._order) > 1 else ""
            if headline := MODES[self.view.rules.mode].headlines.get(mine.note):
                items.append([(headline, styles.bad)])
            elif outcome.score is not None:
                text = f"You came{place}, with a score of {outcome.score}" if place else f"You scored {outcome.score}"
                items.append([(text, styles.good if outcome.place == 1 else styles.strong)])
            elif outcome.time is None:
                items.append([("You did not get out", styles.bad)])
            else:
                items.append([(f"Finished{place} in {clock(outcome.time, 2)}", styles.good)])
                items += [] if place else [[("You escaped!", styles.strong)]]
        items.append([("Results", styles.accent)])
        if label := self.round_label():
            items.append([("Match over" if self.match_over else label, styles.normal)])
        first = self._results.racers[self._order[0]].outcome
        if not self.match_over and (teams := self._winning_teams()):
            items.insert(
                bool(mine), [(f"Team {teams[0]} wins" if len(teams) == 1 else "The teams are level", styles.hint)]
            )
        elif self._order[0] != self.view.you and (first.time is not None or first.score) and not self.match_over:
            who = self.view.entrants[self._order[0]]
            items.append([(f"{short(who.name)} was first", styles.racer(who.slot))])
        if self._results.seed is not None and not (self._results.day or self.is_match):
            items.append([(f"seed {self._results.seed}", styles.dim)])
        return items

    def _winning_teams(self) -> list[str]:
        most = max(result.points for result in self._results.racers)
        pairs = zip(self.view.entrants, self._results.racers, strict=True)
        if not most or len({who.team for who in self.view.entrants}) < 2:
            return []
        return sorted({team_name(who.team) for who, result in pairs if result.points == most})

    def notes(self, canvas: Canvas, width: int) -> list[Line]:
        notes = award_lines(canvas, self.room)
        if (par := self._results.par) and self.outcome and self.outcome.time is not None and not self.is_match:
            line = medal_line(canvas, Targets.from_par(par), self.outcome.time)
            notes.append([*line, (f"  par {clock(par)}", canvas.styles.dim)])
        if self._mine and len(self._order) == 1:
            notes += verdict_lines(canvas, self._mine)
        if self._share:
            notes.append([(self._share, canvas.styles.strong)])
        verb = "for a rematch" if self.match_over else "to go on" if self.is_match else "to go again"
        prompt = self.once_settled(canvas, self.waiting_line(canvas, verb))
        return [*notes, *vote_lines(canvas, self.room, width), prompt]

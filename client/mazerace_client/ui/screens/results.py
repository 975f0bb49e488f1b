"""The results. A round is played back, its points are counted, and at the end of a match comes the podium."""

import asyncio
from contextlib import suppress

from mazerace.bots.ghost import can_have_ghost
from mazerace.clock import now
from mazerace.errors import MazeraceError
from mazerace.game.medals import Targets
from mazerace.game.racer import Outcome
from mazerace.protocol import messages as m
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.board.map_view import MapView
from mazerace_client.ui.drawing.board.scene import Scene
from mazerace_client.ui.drawing.canvas import FRAME, Area, Canvas, Line
from mazerace_client.ui.drawing.chat import chat_line
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.medals import medal_line
from mazerace_client.ui.drawing.result_headlines import match_headlines, round_headlines
from mazerace_client.ui.drawing.result_layout import lay_out, room_for_cards
from mazerace_client.ui.drawing.result_notes import verdict_lines
from mazerace_client.ui.drawing.result_table import best_first, draw_results, totals_so_far
from mazerace_client.ui.drawing.show.film import film_of
from mazerace_client.ui.drawing.show.match_end import draw_match_end
from mazerace_client.ui.drawing.show.result_scene import result_scene, tracks_of
from mazerace_client.ui.drawing.show.round_show import LARGEST_SHOWN, RoundShow
from mazerace_client.ui.drawing.show.stages import Stages
from mazerace_client.ui.drawing.show.vote_cards import VoteCards, vote_lines
from mazerace_client.ui.drawing.widgets import draw_bar
from mazerace_client.ui.screens.dialogs import waiting
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.saving import save_replay
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.ui.screens.sharing import Sharing
from mazerace_client.wording import clock

_SETTLE_TIME = 700  # Longer than a keyboard waits before it repeats.
_QUIET_TIME = 150
_RACING_KEYS = ("up", "down", "left", "right", "accept")
_MOST_TRACKS = 8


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
        self._cursor = self._order.index(self.view.you) if self.view.you is not None else 0
        self._picture, self._cards = MapView(session.animator), VoteCards()
        self._still = self.in_scenery(result_scene(self.view))
        self._tracks: tuple[int, list[bytes]] | None = None
        self._show = RoundShow(self.view, self._still, self.shown_at)
        motion = self.context.app.styles.theme.motion
        self._stages = Stages(self._show, motion)
        if not motion or len(self._still.tiles) > LARGEST_SHOWN:
            self._show.end(self.shown_at)
        self._sharing = Sharing(session, lambda text: self.notify(text, good=True))

    async def show(self) -> bool | None:
        tasks = [self.context.app.start_task(work) for work in (self._fetch_film(), self._prepare_sharing())]
        try:
            return await super().show()
        finally:
            for task in tasks:
                task.cancel()

    async def _prepare_sharing(self) -> None:
        with suppress(MazeraceError):  # The results do without it.
            await self._sharing.prepare()

    async def _fetch_film(self) -> None:
        if self._show.is_over(now()):
            return
        with suppress(MazeraceError):  # The results do without it.
            film = film_of((await self.player.ask(m.AskReplay(), m.ReplayFile)).data)
            for _ in film.work:
                await asyncio.sleep(0)
            if film.scenes:
                self._show.take(film, now())
                return
        self._show.end(now())

    @property
    def _results(self) -> m.Results:
        """They come again if par was late."""
        return self.view.results or self._first_results

    @property
    def _mine(self) -> m.Result | None:
        return None if self.view.you is None else self._results.racers[self.view.you]

    @property
    def row_count(self) -> int:
        return len(self.room.final) if self._on_podium else len(self.view.entrants)

    @property
    def outcome(self) -> Outcome | None:
        return self._mine.outcome if self._mine else None

    @property
    def _on_podium(self) -> bool:
        return self.match_over and bool(self.room.final) and not self.map and self._stages.since_podium(now()) >= 0

    @property
    def _is_playing_back(self) -> bool:
        """On the whole screen. A run that was alone plays in the picture, and holds nothing up."""
        return len(self.view.entrants) > 1 and not self._show.is_over(now())

    def _totals(self, share: float = 1) -> list[int] | None:
        points = {seat.name: seat.points for seat in self.room.final or self.room.seats}
        return totals_so_far(self.view, points, share) if self.is_match else None

    @property
    def _order(self) -> list[int]:
        return best_first(self.view, self._totals())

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
        elif self.session.draft is not None or not self._skip(key):
            super().press(key)

    def _skip(self, key: str) -> bool:
        """Any key ends the playback. Returns whether that, or hurrying to the podium, is all that this one does."""
        is_for_skipping = self.context.keys.action_for(key, (*_RACING_KEYS, "pause")) is not None
        was_playing_back = self._is_playing_back
        self._show.end(now())
        if was_playing_back:
            return is_for_skipping or key == "escape"
        is_accept = self.context.keys.means(key, "accept")
        return is_accept and self.match_over and not self.map and self._stages.hurry(now())

    def once_settled(self, canvas: Canvas, prompt: Line) -> Line:
        """Nobody is asked to press a key that would do nothing yet."""
        if (left := self._settles_at - now()) <= 0:
            return prompt
        canvas.again_in(left)
        return [(" " * canvas.width(prompt), canvas.styles.normal)]

    def actions(self) -> list[KeyAction]:
        if self._is_playing_back:
            return [KeyAction("accept", "skip", lambda: self._show.end(now())), *super().actions()]
        again = "rematch" if self.match_over else "next round" if self.is_match else "again"
        hosting = [a._replace(in_footer=a.name in self._shown_to_host()) for a in self.hosting.actions()]
        looking = self.map_actions() if self.map else self.vote_actions()
        if self.match_over and not self.map:
            looking = [
                KeyAction("next", "last round" if self._on_podium else "podium", lambda: self._stages.turn_page(now()))
            ]
        actions = [*self.ready_action(again), *looking, *[a for a in hosting if a.name != "rules"], *self.chat_action()]
        actions += [
            *self._sharing.actions(),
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
        area, time = canvas.area.trim(1, 1), now()
        headlines = round_headlines(canvas, self.view, self._results, self.round_label())
        chat_shown = area.height >= 34 and not (self.map or self._is_playing_back)
        if self._is_playing_back:
            headlines.append([(f"playback {clock(self._show.race_time(time))}", canvas.styles.dim)])
        if self.map or self._is_playing_back:
            (self.map or self._picture).draw(canvas, area, self._scene(canvas), time)
        elif self._on_podium:
            headlines = match_headlines(canvas, self.room, self._stages.is_revealed(time))
            area = area.trim(left=1, right=1)
            notes = self._wrapped(canvas, [self._go_on_line(canvas)], area.width, chat_shown)
            draw_match_end(canvas, area, self.room, self.cursor, notes, self._stages.since_podium(time))
        else:
            self._draw_round(canvas, area, chat_shown)
        if not self._show.is_over(time):
            canvas.again_in(FRAME)
        if self.match_over and (wait := self._stages.podium_in(time)):
            canvas.again_in(wait)
        draw_bar(canvas, 0, headlines)
        self.draw_foot(canvas, chat_shown)

    def _draw_round(self, canvas: Canvas, area: Area, chat_shown: bool) -> None:
        scene, rows = self._scene(canvas), self.row_count
        cards = room_for_cards(area, rows) if self.room.options else None
        if cards:
            self._cards.draw(canvas, cards, self.room, self.view.number + 1)
            canvas.write(area.trim(top=area.height - 2), [self._go_on_line(canvas)], 0.5)
            area = area.trim(bottom=cards.height + 2)

        def notes(width: int) -> list[Line]:
            return self._wrapped(canvas, [] if cards else self.notes(canvas, width), width, chat_shown)

        has_escaped = self.outcome is not None and self.outcome.time is not None and not self.is_match
        painter = self._picture.board.painter(canvas.theme)
        layout = lay_out(area, painter, scene, rows, len(notes(area.width - 2)), has_escaped)
        if layout.banner:
            draw_title(canvas, layout.banner, "ESCAPED", canvas.styles.good)
        if layout.picture:
            self._picture.draw(canvas, layout.picture, scene, now())
        lines = notes(layout.table.width)[-max(layout.table.height - 2, 1) :]
        table = layout.table.middle(layout.table.width, rows + 2 + len(lines))
        self._draw_table(canvas, table.trim(bottom=len(lines)))
        canvas.write(table.trim(top=max(table.height - len(lines), 0)), lines, 0.5)

    def _draw_table(self, canvas: Canvas, area: Area) -> None:
        share = self._stages.counted_share(now()) if self.is_match and len(self.view.entrants) > 1 else 1
        if share < 1:
            canvas.again_in(2 * FRAME)
        draw_results(canvas, area, self.view, self._chosen, self._totals(share), max(self._totals() or [0]))

    def _scene(self, canvas: Canvas) -> Scene:
        if not self._show.is_over(now()):
            return self._show.scene(now())
        chosen = self._chosen
        if not self._tracks or self._tracks[0] != chosen:
            others = [racer for racer in self._order[:_MOST_TRACKS] if racer != chosen]
            shown = [*others, chosen] if canvas.theme.coloured else [chosen]  # Only colour tells tracks apart.
            self._tracks = chosen, tracks_of(self.view, shown)
        return self._still._replace(tracks=self._tracks[1], figures=[])

    def _wrapped(self, canvas: Canvas, notes: list[Line], width: int, chat_shown: bool) -> list[Line]:
        chat = [chat_line(canvas, line) for line in self.player.feed[-3:]] if chat_shown else []
        return [part for note in (*notes, *chat) for part in canvas.wrap(note, width)]

    def _go_on_line(self, canvas: Canvas) -> Line:
        if self.match_over and self._stages.podium_in(now()):
            return [("And the winner is…", canvas.styles.hint)]
        verb = "for a rematch" if self.match_over else "to go on" if self.is_match else "to go again"
        return self.once_settled(canvas, self.waiting_line(canvas, verb))

    def notes(self, canvas: Canvas, width: int) -> list[Line]:
        notes: list[Line] = []
        if (par := self._results.par) and self.outcome and self.outcome.time is not None and not self.is_match:
            line = medal_line(canvas, Targets.from_par(par), self.outcome.time)
            notes.append([*line, (f"  par {clock(par)}", canvas.styles.dim)])
        if self._mine and len(self.view.entrants) == 1:
            notes += verdict_lines(canvas, self._mine)
        notes += self._sharing.notes(canvas)
        return [*notes, *vote_lines(canvas, self.room, width), self._go_on_line(canvas)]

"""The race, through the fog."""

from collections.abc import Sequence
from functools import cached_property, partial
from math import atan2, pi

from mazerace.clock import now
from mazerace.game.fixtures import POST
from mazerace.game.items.boxes import ITEMS
from mazerace.game.modes import MODES
from mazerace.game.placing import apart
from mazerace.game.task import MOST_DANGER
from mazerace.game.things import BOX, FOOTPRINT, KEY
from mazerace.game.twists import TWISTS
from mazerace.maze import Direction
from mazerace.protocol import messages as m
from mazerace_client.ui.drawing.board.fixture_marks import links_near
from mazerace_client.ui.drawing.board.race_scenes import fogged_scene
from mazerace_client.ui.drawing.board.scene import BUMP, Scene
from mazerace_client.ui.drawing.board.tiles import looks_for
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.handicap_words import all_handicaps
from mazerace_client.ui.drawing.letters import draw_title
from mazerace_client.ui.drawing.widgets import draw_bar, key_hint
from mazerace_client.ui.screens.dialogs import Confirm
from mazerace_client.ui.screens.map_actions import map_actions
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.ui.screens.steered_screen import WALKS, SteeredScreen
from mazerace_client.wording import clock, counted

_COMPASS = ("→", "↓→", "↓", "←↓", "←", "←↑", "↑", "↑→")
_COMPASS_WORDS = ("E", "SE", "S", "SW", "W", "NW", "N", "NE")
_BUMP_TIME = 350
_ROOMY = 70  # columns. In fewer, the status line puts what matters most first.


class RaceScreen(SteeredScreen):
    @property
    def about(self) -> Sequence[str]:
        keys, rules, mode = self.context.keys, self.view.rules, MODES[self.view.rules.mode]
        theme, kinds, boxes = self.context.app.styles.theme, [*mode.things, *TWISTS[rules.twist].kinds], []
        if rules.items:
            kinds.append(BOX)
            items = " ".join(item.sentence for item in ITEMS.values())
            boxes.append(f"A box holds an item, which {keys.shown('item')} uses. Those behind draw better. {items}")
        if len(self.view.entrants) > 1:
            kinds.append(FOOTPRINT)
        moves = ", ".join(f"{name} {keys.shown(name, every=True)}" for name in WALKS)
        return (
            f"{self.sentence} {mode.details}",
            *filter(None, [self.twist_sentence, all_handicaps(self.view)]),
            *([] if theme.has_pixels else [looks_for(theme).legend(kinds)]),
            *boxes,
            f"To move: {moves}. Running follows the corridor until a fork.",
            "A turn that you press a little early is taken at its opening.",
            "A run with a hint or a pause does not rank. "
            "With others each racer has two hints, and each holds you still for a moment.",
        )

    @cached_property
    def _steering_actions(self) -> list[KeyAction]:
        return [
            self.move_action("move"),
            KeyAction("run_up", "run", partial(self.steer, "run_up"), group=("run_left", "run_right")),
        ]

    def actions(self) -> list[KeyAction]:
        if self.player.is_paused:
            return [KeyAction("pause_race", "go on", partial(self.player.send, m.Pause(False))), *super().actions()]
        rules, actions = self.view.rules, self._steering_actions.copy()
        if self.view.item:
            actions.insert(0, KeyAction("item", self.view.item, self.player.use_item))
        if rules.hints != "off":
            would_rank = self.room.origin in ("fresh", "daily") and len(self.view.entrants) == 1 and not self.view.hints
            actions.append(KeyAction("hint", "hint (unranks)" if would_rank else "hint", self._hint))
        if rules.memory or self.steering.hinted_maze:
            toggle = KeyAction("map", "close map" if self.map else "map", self.toggle_map)
            actions = [toggle, *map_actions(self.map), *actions] if self.map else [*actions, toggle]
        if self.player.can_pause and sum(seat.kind == "person" for seat in self.room.seats) == 1:
            actions.append(KeyAction("pause_race", "pause", self._pause))
        return [
            *actions,
            KeyAction("always_run", "always run: on or off", self._toggle_running, in_footer=False),
            KeyAction("give_up", "give up", lambda: self.open(self._give_up), in_footer=False),
            *self.chat_action(),
            *super().actions(),
        ]

    def hint(self, canvas: Canvas, action: KeyAction) -> Line:
        """macOS Terminal sends Shift+↑ as a plain arrow, and over SSH nothing says which terminal it is."""
        if action.name != "run_up":
            return super().hint(canvas, action)
        keys = self.context.keys
        return key_hint(canvas, f"{keys.shown_together(*action.group)} or {keys.shown('always_run')}", action.label)

    def draw(self, canvas: Canvas) -> None:
        self.note_drawn()
        self.draw_status(canvas)
        if self.player.is_paused:
            self._draw_pause(canvas)
            return
        if self.shows_title_card:
            self.draw_title_card(canvas)
            return
        scene, painter = self.scene(), self.board.painter(canvas.theme)
        area, chat_shown = self.draw_surroundings(canvas, scene)
        if BUMP in scene.things.values():
            canvas.again_in(_BUMP_TIME)
        if self.map and scene.memory:
            placed = self.map.draw(canvas, area, scene, now())
        elif self.steering.hinted_maze and painter.fits(scene, size := painter.largest_size(scene, area), area):
            placed = self.board.draw(canvas, area, scene, now(), size)
        else:
            placed = self.board.draw(canvas, area, scene, now())
        self.draw_over_maze(canvas, placed)
        self.draw_foot(canvas, chat_shown)

    def scene(self) -> Scene:
        view, steering, elapsed = self.view, self.steering, self.player.elapsed
        scene = self.in_scenery(fogged_scene(view, steering.square, elapsed, steering.hint))
        if elapsed < 0:
            figures = [figure._replace(tag="you") if figure.is_you else figure for figure in scene.figures]
            scene = scene._replace(figures=figures)
        if steering.bump and not view.known.is_open(wall := steering.bump[0]):
            scene = scene._replace(bumped=wall)
            if view.fog == "hard":  # A wall that has been felt is lit, and red at first.
                red = {wall: BUMP} if elapsed - steering.bump[1] < _BUMP_TIME else {}
                scene = scene._replace(lit={*(scene.lit or ()), wall}, things={**scene.things, **red})
        if steering.hinted_maze:
            scene = scene._replace(tiles=steering.hinted_maze, lit=None, memory=True)
        return scene

    def draw_status(self, canvas: Canvas) -> None:
        styles, view, steering, task = canvas.styles, self.view, self.steering, self.view.task
        position: Line = [("at ", styles.dim), ("{},{}".format(*view.known.position(steering.square)), styles.normal)]
        time, *limit = self.clock_items(canvas)
        items: list[Line] = [time, *limit[:1]]
        if note := self._status_note():
            items.append([(note, styles.hint)])
        if task.text:
            danger = f" {'!' * task.danger:{MOST_DANGER}}" if task.avoid else ""
            items.append([(task.text, styles.accent), (danger, styles.bad)])
        if view.item:
            items.append([(f"{view.item} ×{view.uses}" if view.uses > 1 else view.item, styles.hint)])
        bearing = [self._bearing(canvas)] if task.goals else []
        items += [position, *bearing] if canvas.area.width >= _ROOMY else [*bearing, position]
        items += limit[1:]
        if (held := steering.held_until - max(self.player.elapsed, 0)) > 0:
            items.append([(f"hint: wait {held / 1000:.1f}", styles.hint)])
        else:
            items.append([(counted(steering.steps, "step"), styles.normal)])
            if view.terms.allowed:
                items.append([(counted(steering.hints_left or 0, "hint"), styles.dim)])
        if self.context.always_run:
            items.append([("running", styles.hint)])
        if self.player.zero is None:
            items.append([("your first move starts the clock", styles.dim)])
        if label := self.round_label():
            items.insert(0 if canvas.area.width >= _ROOMY else len(items), [(label, styles.accent)])
        draw_bar(canvas, 0, items)

    def _status_note(self) -> str:
        """What the racer is waiting for, what its post says, or where a portal leads, which may be off the screen."""
        view, here = self.view, self.steering.square
        if view.handicap.wait and (left := view.handicap.wait - self.player.elapsed) > 0:
            return f"you go in {clock(left + 999, 0)}"
        if (fixture := view.known.fixtures.get(here)) and fixture.kind == POST:
            return "stay to read" if fixture.points is None else f"go {Direction(fixture.points).name.lower()}"
        if view.known.portals and (links := links_near(view, here)):
            return "portal to {},{}".format(*view.known.position(links[0].to))
        return ""

    def _draw_pause(self, canvas: Canvas) -> None:
        """The maze is hidden, so that a pause is no time to think in."""
        area, styles = canvas.area.trim(1, 1).middle(canvas.area.width, 7), canvas.styles
        draw_title(canvas, area.trim(bottom=2), "PAUSED", styles.accent)
        text = f"Paused. Press {self.context.keys.shown('pause_race')} to go on."
        canvas.write(area.trim(top=area.height - 1), [[(text, styles.normal)]], 0.5)
        self.draw_foot(canvas, chat_shown=False)

    def _bearing(self, canvas: Canvas) -> Line:
        """Where the nearest goal is."""
        known, here, styles = self.view.known, self.steering.square, canvas.styles
        goal = min(self.view.task.goals, key=lambda goal: apart(known.cols, here, goal))
        (row, col), (goal_row, goal_col) = known.position(here), known.position(goal)
        compass = _COMPASS if canvas.theme.shows("→") else _COMPASS_WORDS
        arrow = compass[round(atan2(goal_row - row, goal_col - col) / (pi / 4)) % 8]
        name = "key" if known.things.get(goal) == KEY else "exit"
        bearing = f" {arrow}" if goal != here else ""
        return [(f"{name} ", styles.dim), (f"{goal_row},{goal_col}", styles.normal), (bearing, styles.good)]

    def _pause(self) -> None:
        self.steering.intent.stop()
        self.player.send(m.Pause(True))

    def _hint(self) -> None:
        if self.steering.hints_left == 0:
            self.notify("You have no hints left.")
        self.player.want_hint()

    def _toggle_running(self) -> None:
        self.context.always_run = not self.context.always_run
        self.steering.intent.stop()

    async def _give_up(self) -> None:
        if await Confirm(self.context, "Give up this race?").show():
            self.player.send(m.GiveUp())

"""The keys that steer: a racer through the maze, or a finisher's lantern over it."""

from functools import partial

from mazerace.maze import DIRECTIONS
from mazerace_client.net.flying import Flying
from mazerace_client.net.steering import Steering
from mazerace_client.ui.app.held_keys import Stroke
from mazerace_client.ui.app.keymap import RACE_KEYS
from mazerace_client.ui.screens.maze_screen import MazeScreen
from mazerace_client.ui.screens.screen import KeyAction

WALKS = {direction.name.lower(): direction for direction in DIRECTIONS}
_RUNS = {f"run_{name}": direction for name, direction in WALKS.items()}
_STEERING = WALKS | _RUNS


class SteeredScreen(MazeScreen):
    _drawn: object = None

    @property
    def is_steered(self) -> bool:
        return True

    @property
    def has_moved(self) -> bool:
        """Or walked into a wall, since the last frame."""
        return self._whereabouts() != self._drawn

    def note_drawn(self) -> None:
        self._drawn = self._whereabouts()

    def strike(self, stroke: Stroke) -> bool:
        """A key that is held, or is ahead of the pace, changes nothing yet."""
        if not self.is_steered:
            return super().strike(stroke)
        if action := self._steering_action(stroke.key):
            self.steer(action, is_repeat=stroke.is_repeat, is_down=stroke.is_down)
            return self.has_moved
        self._controls.intent.interrupt_repeats(self.player.elapsed)
        if not stroke.is_repeat or self.session.draft is not None or self.map:  # Only typing and panning repeat.
            self.press(stroke.key)
        return True

    def release(self, key: str | None) -> None:
        if key is None:
            self._controls.intent.release_all()
        elif action := self.context.keys.action_for(key, list(_STEERING)):
            self.player.release(_STEERING[action])

    def move_action(self, label: str) -> KeyAction:
        return KeyAction("up", label, partial(self.steer, "up"), group=("left", "up", "down", "right"))

    def steer(self, action: str, is_repeat: bool = False, is_down: bool = False) -> None:
        if self.map:
            self.map.camera.release()
        tell = self.player.repeat if is_repeat else self.player.press
        tell(_STEERING[action], run=action in _RUNS or self.context.always_run, is_down=is_down)

    @property
    def _controls(self) -> Flying | Steering:
        """The player forgets its race a moment before this screen closes."""
        return self.player.flying or self.steering

    def _whereabouts(self) -> object:
        return self._controls.square, self.steering.bump

    def _steering_action(self, key: str) -> str | None:
        """A player can chat and steer at once."""
        keys = self.context.keys
        if self.session.draft is not None:
            return next((action for action in _STEERING if keys.means_while_typing(key, action)), None)
        action = keys.action_for(key, list(RACE_KEYS))
        return action if action in _STEERING else None

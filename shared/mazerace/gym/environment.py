"""One racer on the real engine, as a Gymnasium environment. A step is a turn of the pace, as in the arena."""

import operator
from os import PathLike
from random import Random
from typing import Any, SupportsIndex

import gymnasium
from msgspec.structs import replace

import mazerace
from mazerace.bots.built_in import LEVELS
from mazerace.bots.local_bot import LocalBot
from mazerace.bots.turns import Turns
from mazerace.errors import BadInput
from mazerace.game.actions import Action
from mazerace.game.building import build_course, raceable
from mazerace.game.course import Course, MazeSource, seed_from
from mazerace.game.modes import MODES, terms_for
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import SHAPE
from mazerace.generation.options import MAX_SEED
from mazerace.gym import rendering
from mazerace.gym.keywords import rules_from
from mazerace.gym.observations import Grid, Observation, Observer, observation_space
from mazerace.maze import DIRECTIONS, Maze
from mazerace.protocol.race_view import RaceViewer
from mazerace.work import finish

STEP_COST = 0.01  # In a game that is won on time.


class _Learner(RaceViewer):
    action = 0

    def choose(self) -> int:
        return self.action


class MazeraceEnv(gymnasium.Env[Observation, SupportsIndex]):
    """The keywords are the game's rules, and `maze` is a Maze or a file's name. Raises BadInput."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}  # noqa: RUF012 (Gymnasium declares it so.)

    def __init__(
        self, render_mode: str | None = None, maze: Maze | str | PathLike[str] | None = None, **rules: Any
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise BadInput(f"There is no render_mode {render_mode!r}: choose ansi or rgb_array.")
        self.render_mode = render_mode
        self.rules = rules_from(rules)
        self._mode = MODES[self.rules.mode]
        self._own_maze = None
        rows, cols = self.rules.size
        if maze is not None:
            if clashing := rules.keys() & SHAPE:
                raise BadInput(f"maze cannot go with {min(clashing)}, because the maze is made already: leave one out.")
            maze = maze if isinstance(maze, Maze) else mazerace.load(maze)
            self._own_maze, rows, cols = raceable(maze, self.rules).maze, maze.rows, maze.cols
        self._actions: list[int] = list(DIRECTIONS)
        if self.rules.items:
            self._actions += map(Action.use, DIRECTIONS)
        self.observation_space = observation_space(self.rules, rows, cols)
        self.action_space = gymnasium.spaces.Discrete(len(self._actions))
        self._learner = _Learner()
        self._turns: Turns | None = None
        self._score = 0
        self._last_seed: int | None = None
        self._course: Course
        self._observer: Observer

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, the maze is that of `--seed`. Without, it is a new one that follows from the last seed."""
        if seed is not None and not 0 <= (seed := operator.index(seed)) <= MAX_SEED:
            raise BadInput(f"A seed is a whole number from 0 to {MAX_SEED}.")
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(2**63))
        if seed != self._last_seed:  # A learner often runs one maze over and over.
            self._course = finish(build_course(MazeSource(seed=seed, maze=self._own_maze), self.rules))
            self._last_seed = seed
        race, luck = self._new_race(), Random(seed_from(f"gym {seed}"))
        rivals = [LocalBot(LEVELS[self.rules.bot_level], luck.getrandbits(64)) for _ in race.racers[1:]]
        self._turns, self._score = Turns(race, luck), 0
        self._turns.start([self._learner, *rivals])
        self._observer = Observer(self._learner.view)
        return self._observer.observe(0), {}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        turns = self._turns
        if not turns or not (racer := turns.race.racers[0]).running:
            raise gymnasium.error.ResetNeeded("No race is under way: call reset() first.")
        if not 0 <= (number := operator.index(action)) < len(self._actions):
            raise BadInput(f"There is no action {number}: choose from 0 to {len(self._actions) - 1}.")
        self._learner.action = self._actions[number]
        turns.take()
        observation, race = self._observer.observe(turns.time), turns.race
        if (score := race.mode.score(racer)) is None:
            reward = -STEP_COST
        else:
            reward, self._score = float(score - self._score), score
        if racer.running:
            return observation, reward, False, False, {}
        outcome, *others = race.outcomes()
        has_finished = outcome.time is not None
        if has_finished and score is None:
            reward += 1 + sum(other.place > outcome.place for other in others)
        is_cut_short = not has_finished and self._mode.time_limit is None
        return observation, reward, not is_cut_short, is_cut_short, {"is_success": has_finished, "steps": outcome.steps}

    def render(self) -> str | Grid | None:
        """What the racer knows."""
        if not self._turns:
            raise gymnasium.error.ResetNeeded("No race is under way: call reset() first.")
        if self.render_mode is None:
            return None
        observation = self._observer.observe(self._turns.time)
        return rendering.as_text(observation) if self.render_mode == "ansi" else rendering.as_pixels(observation)

    def _new_race(self) -> Race:
        """As for a person who plays alone, a game that takes two gets a bot, and a bot has the special part."""
        rules, count = self.rules, max(1 + self.rules.bots, self._mode.fewest_racers)
        entrants = [
            Entrant(
                name=f"Bot {slot}" if slot else "Learner",
                kind="bot",
                slot=slot,
                team=slot % rules.teams if rules.teams else None,
            )
            for slot in range(count)
        ]
        terms = replace(terms_for(rules, alone=count == 1), grace=None)
        return Race(self._course, rules, terms, entrants, featured=count - 1)

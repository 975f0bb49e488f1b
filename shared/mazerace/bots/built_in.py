"""The built-in bots. Each is written as a bot file is, and goes by its view's task without knowing the mode."""

import random
from functools import partial
from itertools import pairwise, permutations
from typing import NamedTuple

from mazerace.bots.fleeing import flee
from mazerace.bots.item_use import item_action
from mazerace.bots.pathfinder import Pathfinder, Strategy
from mazerace.bots.twist_use import GateUse, is_worth_reading, toll
from mazerace.game.actions import Action
from mazerace.game.modes.hunt import LISTEN_EVERY
from mazerace.game.placing import apart
from mazerace.game.rules import BotLevel
from mazerace.game.terrain import TRAIL
from mazerace.game.things import BOX, FOOTPRINT, FOOTPRINT_LASTS, SOUND, WORTH
from mazerace.maze import Direction
from mazerace.protocol.race_view import RaceView

_DIRECT = Strategy(pull=1, foresight=2000)  # For a target that the bot has been to.
_REMEMBER_THREATS = 1500
_IN_SIGHT = 200
_BOX_DETOUR = 3
_MOST_GOALS_ORDERED = 4
_GUARDED_COST = 100  # steps, for a goal to which a hunter is nearer
_SWITCHING_COST = 6  # steps, so that it does not waver between two goals
_LOOK_HOME_EVERY = 4  # turns
_FULL_LOAD = 20  # coins, which are banked from however far
_STEPS_A_COIN = 1  # A smaller load is banked if the flag is this near.


class Skill(NamedTuple):
    moves_a_second: float  # In a live race. In the arena all move at one speed.
    strategy: Strategy
    lookahead: int  # Steps thought through when it flees.
    prize_reach: int  # How far it goes for a prize.
    spare_time: int  # How early it means to be at a door.
    plans: bool  # It orders its goals, and weighs prizes by the way to them.
    works_twists: bool = True  # It stops to read posts, and makes for plates.


class BuiltIn:
    skill: Skill
    _pathfinder: Pathfinder

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(random.getrandbits(64) if seed is None else seed)
        self._turns = 0
        self._goal: int | None = None
        self._goal_is_among: tuple[int, ...] = ()
        self._prize: int | None = None
        self._things_known = -1  # How many there were when the prize was chosen.
        self._is_due_home = False
        self._last_seen: dict[int, tuple[int, int]] = {}
        self._tried_item_at = -1
        self._drilled: Direction | None = None
        self._gates = GateUse()
        self._is_banking = False

    def choose(self, view: RaceView) -> Direction | Action:
        if not self._turns:
            self._pathfinder = Pathfinder(view.known, self._random, view.rules.fog != "off", partial(toll, view))
        self._turns += 1
        self._last_seen.update((racer, (square, self._turns)) for racer, square in view.rivals.items())
        threats = self._lately_seen(view, view.task.avoid)
        if threats and (away := flee(view, threats, self.skill.lookahead)) is not None:
            self._pathfinder.forget_plan()
            return away
        if self.skill.works_twists and is_worth_reading(view):
            return Action.WAIT
        target, strategy = self._target(view)
        if (move := self._item_move(view, target)) is not None:
            return move
        # A flag that would end its race too soon is kept clear of.
        shun = view.task.goals if view.task.finishes and not self._is_due_home else ()
        step = self._pathfinder.step(view.square, target, strategy, shun)
        if step is None and target is None:
            self._is_due_home = True  # There is nothing left to explore.
        is_behind_a_shifter = step is not None and view.known.shifters and step not in view.ways()
        return Action.WAIT if step is None or is_behind_a_shifter else step

    def _target(self, view: RaceView) -> tuple[int | None, Strategy]:
        strategy = self.skill.strategy
        if view.task.chase:
            return self._prey(view), strategy._replace(pull=max(strategy.pull, 0.5))
        if not view.item and (box := self._box_nearby(view)) is not None:
            return box, _DIRECT
        goal = self._next_goal(view)
        if self._is_bound_for_the_flag(view) and (errand := self._gates.errand(view)) is not None:
            return errand, _DIRECT
        if goal is None or self._should_head_for(view, goal) or self._should_bank(view, goal):
            return goal, _DIRECT if goal == view.start else strategy
        return self._best_prize(view), strategy._replace(pull=max(strategy.pull, 1))

    def _next_goal(self, view: RaceView) -> int | None:
        """Where one goal is enough, the nearest. Where all are needed, a planner thinks of the whole round."""
        goals, cols = view.task.goals, view.known.cols
        if goals and (goals != self._goal_is_among or view.task.avoid):
            tours: list[tuple[int, ...]] = [(goal,) for goal in goals]
            if self.skill.plans and not view.task.finishes and view.known.exits and len(goals) <= _MOST_GOALS_ORDERED:
                tours = [(*order, view.known.exits[0]) for order in permutations(goals)]
            hunters = self._lately_seen(view, view.task.avoid, 4 * _REMEMBER_THREATS)

            def length(tour: tuple[int, ...]) -> int:
                first, steps = tour[0], sum(apart(cols, *leg) for leg in pairwise((view.square, *tour)))
                if any(apart(cols, first, hunter) < apart(cols, first, view.square) for hunter in hunters):
                    steps += _GUARDED_COST
                if goals == self._goal_is_among and first != self._goal:
                    steps += _SWITCHING_COST
                return steps

            self._goal, self._goal_is_among = min(tours, key=length)[0], goals
        return self._goal

    def _should_head_for(self, view: RaceView, goal: int) -> bool:
        """A runner means to be at a door as it opens, and a collector as it is about to shut."""
        due = view.terms.opens_at if view.task.avoid or not view.terms.time_limit else view.terms.time_limit
        if not self._is_due_home and (self._turns % _LOOK_HOME_EVERY == 0 or not due):
            step_time = view.time / self._turns
            guess = 2 * apart(view.known.cols, view.square, goal)
            if self.skill.plans and due:
                guess = view.known.distances([view.square], 4 * guess, through_fog=False).get(goal, guess)
            spare = 0 if view.task.avoid else self.skill.spare_time
            self._is_due_home = view.time + guess * step_time + spare >= due
        return self._is_due_home

    def _is_bound_for_the_flag(self, view: RaceView) -> bool:
        return self.skill.works_twists and view.task.finishes and not view.terms.time_limit

    def _should_bank(self, view: RaceView, flag: int) -> bool:
        carried = view.task.carried
        is_near = apart(view.known.cols, view.square, flag) <= carried * _STEPS_A_COIN
        self._is_banking = carried > 0 and (self._is_banking or is_near or carried >= _FULL_LOAD)
        return self._is_banking

    def _best_prize(self, view: RaceView) -> int | None:
        things, here = view.known.things, view.square
        if self._things_known != len(things) or self._prize is None or things.get(self._prize) not in WORTH:
            prizes = {square: WORTH[kind] for square, kind in things.items() if kind in WORTH and square != here}
            reach = self.skill.prize_reach
            away = {square: apart(view.known.cols, here, square) for square in prizes}
            if self.skill.plans and prizes:
                walk = view.known.distances([here], reach, through_fog=False)
                away = {square: walk.get(square, 2 * straight + 4) for square, straight in away.items()}
            near = [square for square in prizes if away[square] <= reach]
            worth = (lambda s: prizes[s] / (away[s] + 2)) if self.skill.plans else (lambda s: 1 / away[s])
            self._prize, self._things_known = max(near, key=worth, default=None), len(things)
        return self._prize

    def _prey(self, view: RaceView) -> int | None:
        chase = view.task.chase
        sounds = view.traces.get(SOUND, {}).values()
        latest = max((sound.until or 0 for sound in sounds), default=0)
        heard = [sound.square for sound in sounds if sound.until == latest and sound.racer in chase]
        tracked = self._track(view, latest - LISTEN_EVERY) if self.skill.plans else []
        seen = self._lately_seen(view, chase)
        clues = (self._lately_seen(view, chase, _IN_SIGHT) or tracked) if tracked else seen or heard
        squares = [square for square in clues if square != view.square]
        return min(squares, key=lambda square: apart(view.known.cols, view.square, square), default=None)

    def _track(self, view: RaceView, since: int) -> list[int]:
        """The freshest footprint of its prey, if that is newer than what it heard, and it has yet to stand there."""
        prints = [p for p in view.traces.get(FOOTPRINT, {}).values() if p.racer in view.task.chase]
        freshest = max(prints, key=lambda footprint: footprint.until or 0, default=None)
        is_news = freshest and (freshest.until or 0) - FOOTPRINT_LASTS > since
        return [freshest.square] if freshest and is_news and view.known.squares[freshest.square] != TRAIL else []

    def _lately_seen(self, view: RaceView, racers: tuple[int, ...], within: int = _REMEMBER_THREATS) -> list[int]:
        turns = within * self._turns / max(view.time, 1)
        sightings = filter(None, map(self._last_seen.get, racers))
        return [square for square, turn in sightings if self._turns - turn <= turns]

    def _box_nearby(self, view: RaceView) -> int | None:
        if not view.rules.items:
            return None
        near = view.known.distances([view.square], _BOX_DETOUR, through_fog=False)
        return next((square for square, steps in near.items() if steps and view.known.things.get(square) == BOX), None)

    def _item_move(self, view: RaceView, target: int | None) -> Direction | Action | None:
        """After drilling, it walks into the hole. It tries an item only once on a square."""
        drilled, self._drilled = self._drilled, None
        if drilled is not None:
            self._pathfinder.forget_plan()
            return drilled
        if not view.item or target is None or self._tried_item_at == view.steps // (1 if view.item == "drill" else 10):
            return None
        self._tried_item_at = view.steps // (1 if view.item == "drill" else 10)
        action = item_action(view, target)
        if action and view.item == "drill":
            self._drilled = Direction(action - Action.USE_UP)
        return action


class Easy(BuiltIn):
    skill = Skill(
        moves_a_second=5,
        strategy=Strategy(pull=0, foresight=0),
        lookahead=1,
        prize_reach=3,
        spare_time=18_000,
        plans=False,
        works_twists=False,
    )


class Medium(BuiltIn):
    skill = Skill(
        moves_a_second=5.5,
        strategy=Strategy(pull=1, foresight=0),
        lookahead=4,
        prize_reach=12,
        spare_time=9000,
        plans=False,
    )


class Hard(BuiltIn):
    skill = Skill(
        moves_a_second=6,
        strategy=Strategy(pull=1.6, foresight=1000),
        lookahead=12,
        prize_reach=50,
        spare_time=1500,
        plans=True,
    )


LEVELS: dict[BotLevel, type[BuiltIn]] = {"easy": Easy, "medium": Medium, "hard": Hard}

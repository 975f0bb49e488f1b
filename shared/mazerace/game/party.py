"""A party: a match whose rounds differ, each chosen by a vote between two."""

from collections import Counter
from random import Random
from typing import Any

from msgspec.structs import replace

from mazerace.game.course import MazeSource
from mazerace.game.match import Match
from mazerace.game.modes import MODES
from mazerace.game.rules import DEFAULT, Rules

ROUNDS = 8  # About ten minutes, with the pauses.
PARTY_BOTS = 3  # For someone who has a party alone.
CHOSEN_BY_THE_PARTY = ("mode", "size", "style", "loops", "ends", "fog", "memory", "items")

# The party opens with the first, which is the game that needs no teaching. Items shorten a race, so they get more room.
_GAMES: tuple[dict[str, Any], ...] = (
    {"mode": "race"},
    {"mode": "race", "fog": "torch", "ends": "random", "size": (19, 37), "loops": 0.1},
    {"mode": "race", "items": True, "ends": "random", "size": (29, 57)},
    {"mode": "race", "fog": "medium", "size": (15, 29), "style": "prim"},
    {"mode": "race", "fog": "off", "style": "backtracker", "size": (19, 37), "loops": 0},
    {"mode": "keys"},
    {"mode": "keys", "fog": "torch", "ends": "random"},
    {"mode": "keys", "items": True, "size": (19, 37)},
    {"mode": "treasure"},
    {"mode": "treasure", "fog": "torch", "items": True},
    {"mode": "treasure", "fog": "medium", "size": (15, 29)},
    {"mode": "hunt"},
    {"mode": "hunt", "fog": "torch"},
    {"mode": "hunt", "items": True},
)


class Party(Match):
    def __init__(self, rules: Rules, source: MazeSource, uid: str, random: Random) -> None:
        super().__init__(rules, source, uid)
        self._random = random
        self._games = [
            _with_game(rules, game) for game in _GAMES if MODES[game["mode"]].allows_teams or not rules.teams
        ]

    @property
    def fewest_racers(self) -> int:
        return max(MODES[game.mode].fewest_racers for game in self._games)

    @property
    def weight(self) -> int:
        return 2 if self.round == self.rules.rounds > 1 else 1

    def _choose(self) -> Rules:
        if not self.options:
            return self._games[0]
        counts, (first, second) = Counter(self.votes.values()), self.options
        if counts[0] == counts[1] > 0:
            is_by_lot = self._times_played(first) == self._times_played(second)
            reason = "a coin was tossed" if is_by_lot else "the game that has been played less won"
            self.vote_note = f"The vote was tied, so {reason}."
        return second if counts[1] > counts[0] else first

    def _offer(self) -> list[Rules]:
        """Two modes that differ from each other and from the last, with the one that has been played least first."""
        games = self._random.sample(self._games, len(self._games))
        games.sort(key=self._times_played)
        by_mode = {game.mode: game for game in reversed(games)}
        return [game for game in games if by_mode[game.mode] is game and game.mode != self.round_rules.mode][:2]

    def _times_played(self, game: Rules) -> tuple[int, bool]:
        """How often its mode has been, and whether this very game has."""
        return sum(past.mode == game.mode for past in self._played), game in self._played


def _with_game(rules: Rules, game: dict[str, Any]) -> Rules:
    mode = MODES[game["mode"]]
    plain = {name: getattr(DEFAULT, name) for name in CHOSEN_BY_THE_PARTY}
    return replace(rules, **plain | {"size": mode.size, "loops": mode.loops} | game)


def new_match(rules: Rules, source: MazeSource, uid: str, random: Random) -> Match:
    return Party(rules, source, uid, random) if rules.party else Match(rules, source, uid)


def as_party(rules: Rules) -> Rules:
    return replace(_with_game(rules, _GAMES[0]), party=True, rounds=ROUNDS)

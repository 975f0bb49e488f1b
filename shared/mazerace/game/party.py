"""A party: a match whose rounds differ, each chosen by a vote between two."""

from collections import Counter
from random import Random
from typing import Any

from msgspec.structs import replace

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
    def __init__(self, rules: Rules, random: Random) -> None:
        super().__init__(rules)
        self._random = random
        self._votes: dict[int, int] = {}
        self._played: list[Rules] = []
        self._games = [
            _with_game(rules, game) for game in _GAMES if MODES[game["mode"]].allows_teams or not rules.teams
        ]

    @property
    def fewest_racers(self) -> int:
        return max(MODES[game.mode].fewest_racers for game in self._games)

    @property
    def weight(self) -> int:
        return 2 if self.round == self.rounds > 1 else 1

    def vote(self, voter: int, option: int) -> None:
        if option < len(self.options):
            self._votes[voter] = option

    def votes(self) -> dict[int, int]:
        return self._votes

    def begin_round(self) -> None:
        super().begin_round()
        counts = Counter(self._votes.values())
        # A tie goes to the first, which is the mode that has been played least.
        chosen = max(range(len(self.options)), key=counts.__getitem__, default=None)
        self.round_rules = self._games[0] if chosen is None else self.options[chosen]
        self._played.append(self.round_rules)
        self.options, self._votes = [], {}

    def offer_next(self) -> None:
        """Two modes that differ from each other and from the last, favouring those that have been played least."""
        games = self._random.sample(self._games, len(self._games))
        games.sort(key=lambda game: (sum(past.mode == game.mode for past in self._played), game in self._played))
        by_mode = {game.mode: game for game in reversed(games)}
        best = [game for game in games if by_mode[game.mode] is game and game.mode != self.round_rules.mode][:2]
        self.options = best if self.under_way else []


def _with_game(rules: Rules, game: dict[str, Any]) -> Rules:
    mode = MODES[game["mode"]]
    plain = {name: getattr(DEFAULT, name) for name in CHOSEN_BY_THE_PARTY}
    return replace(rules, **plain | {"size": mode.size, "loops": mode.loops} | game)


def new_match(rules: Rules, random: Random) -> Match:
    return Party(rules, random) if rules.party else Match(rules)


def as_party(rules: Rules) -> Rules:
    return replace(_with_game(rules, _GAMES[0]), party=True, rounds=ROUNDS)

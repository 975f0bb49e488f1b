"""A party: a match whose rounds differ, each chosen by a vote between two."""

from collections import Counter
from random import Random
from typing import Any

from msgspec.structs import replace

from mazerace.game.course import MazeSource
from mazerace.game.match import Match
from mazerace.game.modes import MODES
from mazerace.game.rules import DEFAULT, RULES, Rules

ROUNDS = 8  # About ten minutes, with the pauses.
PARTY_BOTS = 3  # For someone who has a party alone.
CHOSEN_BY_THE_PARTY = ("mode", "size", "style", "loops", "ends", "fog", "memory", "items", "twist")

# The first party opens with the first, which needs no teaching. The rest are also played with each twist that suits.
# The mazes are small, so that rivals meet and nobody waits long. Items shorten a race, so they get more room.
_GAMES: tuple[dict[str, Any], ...] = (
    {"mode": "race", "size": (15, 29)},
    {"mode": "race", "fog": "torch", "ends": "random", "size": (17, 33), "loops": 0.1},
    {"mode": "race", "items": True, "ends": "random", "size": (21, 41)},
    {"mode": "race", "fog": "medium", "size": (15, 25), "style": "prim"},
    {"mode": "race", "fog": "off", "style": "backtracker", "size": (15, 29), "loops": 0},
    {"mode": "keys", "size": (13, 25)},
    {"mode": "keys", "fog": "torch", "ends": "random", "size": (13, 25)},
    {"mode": "keys", "items": True, "size": (15, 29)},
    {"mode": "treasure", "size": (15, 29)},
    {"mode": "treasure", "fog": "torch", "items": True, "size": (15, 29)},
    {"mode": "hunt", "size": (17, 33)},
    {"mode": "hunt", "fog": "torch", "size": (17, 33)},
    {"mode": "hunt", "items": True, "size": (17, 33)},
)


class Party(Match):
    def __init__(self, rules: Rules, source: MazeSource, uid: str, random: Random) -> None:
        super().__init__(rules, source, uid)
        self._random = random
        games = [_with_game(rules, game) for game in _GAMES if MODES[game["mode"]].allows_teams or not rules.teams]
        self._games = [
            replace(game, twist=twist) for game in games for twist in RULES["twist"].choices if _suits(twist, game)
        ]

    @property
    def fewest_racers(self) -> int:
        return max(MODES[game.mode].fewest_racers for game in self._games)

    @property
    def weight(self) -> int:
        return 2 if self.round == self.rules.rounds > 1 else 1

    def _choose(self, is_rematch: bool) -> Rules:
        if not self.options and is_rematch:
            return self._random.choice([game for game in self._games if game.twist != DEFAULT.twist])
        if not self.options:
            return self._games[0]
        counts, (first, second) = Counter(self.votes.values()), self.options
        if counts[0] == counts[1] > 0:
            is_by_lot = self._times_played(first) == self._times_played(second)
            reason = "a coin was tossed" if is_by_lot else "the game that has been played less won"
            self.vote_note = f"The vote was tied, so {reason}."
        return second if counts[1] > counts[0] else first

    def _offer(self) -> list[Rules]:
        """The two that have been played least. Their modes differ from each other and from the last, where they can."""
        games = self._random.sample(self._games, len(self._games))
        first = min(games, key=lambda game: self._staleness(game, unwanted_modes=[self.round_rules.mode]))
        others = [game for game in games if (game.mode, game.twist) != (first.mode, first.twist)]
        second = min(others, key=lambda game: self._staleness(game, unwanted_modes=[self.round_rules.mode, first.mode]))
        return [first, second]

    def _staleness(self, game: Rules, unwanted_modes: list[str]) -> tuple[int, ...]:
        """Above all, no pairing of mode and twist comes again while there is another."""
        pairings = sum((past.mode, past.twist) == (game.mode, game.twist) for past in self._played)
        return pairings, game.mode in unwanted_modes, *self._times_played(game)

    def _times_played(self, game: Rules) -> tuple[int, int]:
        """How often its mode has been, and its twist."""
        modes, twists = [past.mode for past in self._played], [past.twist for past in self._played]
        return modes.count(game.mode), twists.count(game.twist)


def _suits(twist: str, game: Rules) -> bool:
    is_pointless = twist == "signposts" and game.fog == "off"
    return twist not in MODES[game.mode].unsuited_twists and not is_pointless


def _with_game(rules: Rules, game: dict[str, Any]) -> Rules:
    mode = MODES[game["mode"]]
    plain = {name: getattr(DEFAULT, name) for name in CHOSEN_BY_THE_PARTY}
    return replace(rules, **plain | {"size": mode.size, "loops": mode.loops} | game)


def new_match(rules: Rules, source: MazeSource, uid: str, random: Random) -> Match:
    return Party(rules, source, uid, random) if rules.party else Match(rules, source, uid)


def as_party(rules: Rules) -> Rules:
    return replace(_with_game(rules, _GAMES[0]), party=True, rounds=ROUNDS, handicap=True)

"""What each person did in each round of a room's evening. Every score that the room shows is worked out from that."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from mazerace.game.awards import Award, give_awards
from mazerace.protocol.messages import REMOTE_KINDS
from mazerace_server import limits
from mazerace_server.records.facts import Entry, RoundFacts
from mazerace_server.records.saving import new_uid


class Scoreboard:
    """People are known by their `member` key, and matches by their uid."""

    def __init__(self, rounds: Iterable[RoundFacts] = ()) -> None:
        self.rounds = deque(rounds, maxlen=limits.EVENING_ROUNDS)
        self.uid = self.rounds[0].place.evening if self.rounds else new_uid()
        self._add_up()

    def add(self, facts: RoundFacts) -> None:
        self.rounds.append(facts)
        self._add_up()

    def rename(self, member: str, name: str) -> None:
        for entry in self._entries(self.rounds):
            if entry.member == member:
                entry.name = name

    def of_match(self, match: str) -> list[RoundFacts]:
        return self._by_match.get(match, [])

    def points(self, match: str) -> Counter[str]:
        """It has a key for everyone who has raced in the match, with or without points."""
        return self._sum(self.of_match(match))

    def table(self, match: str) -> list[Entry]:
        """Each racer as they were in their latest round, with their points for the match, best first."""
        points = self.points(match)
        table = [replace(entry, points=points[entry.member]) for entry in self._latest(self.of_match(match))]
        return sorted(table, key=lambda entry: -entry.points)

    def awards(self, match: str) -> dict[str, Award]:
        """One for each person, by member, in the order of the table."""
        people = {entry.member: entry.name for entry in self.table(match) if entry.kind in REMOTE_KINDS}
        done = [(facts.entries[feat.racer].member, feat) for facts in self.of_match(match) for feat in facts.feats]
        return give_awards(done, people)

    def members(self) -> list[Entry]:
        """Everyone who has raced, as they were in their latest round."""
        return self._latest(self.rounds)

    def special_parts(self) -> Counter[str]:
        """How often each has been the minotaur."""
        return Counter(entry.member for entry in self._entries(self.rounds) if entry.had_special_part)

    def best_speeds(self) -> dict[str, float]:
        """Of each member whose speed a round has shown."""
        bests: dict[str, float] = {}
        for entry in self._entries(self.rounds):
            if entry.speed:
                bests[entry.member] = max(entry.speed, bests.get(entry.member, 0))
        return bests

    def has_had_a_party(self) -> bool:
        return any(facts.place.rules.party for facts in self.rounds)

    def _add_up(self) -> None:
        """A room's report is made far more often than a round ends, so the evening's sums are kept."""
        self._by_match: dict[str, list[RoundFacts]] = {}
        for facts in self.rounds:
            self._by_match.setdefault(facts.place.match, []).append(facts)
        self.evening = self._sum(self.rounds)
        self.wins = Counter(member for rounds in self._by_match.values() for member in self._winners(rounds))

    def _winners(self, rounds: list[RoundFacts]) -> list[str]:
        """Nobody wins a match that was cut short, one with nobody to beat, or one in which nobody scored."""
        points, last = self._sum(rounds), rounds[-1].place
        if last.round < last.rules.rounds or len(points) < 2:
            return []
        most = max(points.values())
        return [member for member, own in points.items() if own == most > 0]

    def _sum(self, rounds: Iterable[RoundFacts]) -> Counter[str]:
        points: Counter[str] = Counter()
        for entry in self._entries(rounds):
            points[entry.member] += entry.points
        return points

    def _latest(self, rounds: Iterable[RoundFacts]) -> list[Entry]:
        return list({entry.member: entry for entry in self._entries(rounds)}.values())

    def _entries(self, rounds: Iterable[RoundFacts]) -> Iterator[Entry]:
        return (entry for facts in rounds for entry in facts.entries)


def is_worth_keeping(rounds: Iterable[RoundFacts]) -> bool:
    """An evening is, if it has a match to finish or people to compare."""
    rounds = list(rounds)
    people = {entry.member for facts in rounds for entry in facts.entries if entry.kind == "person"}
    return len(people) > 1 or (bool(rounds) and rounds[-1].place.round < rounds[-1].place.rules.rounds)

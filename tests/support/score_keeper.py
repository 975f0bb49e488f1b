"""What everyone's scores must be, added up from the stored races with none of the server's own sums."""

import csv
import io
from collections import Counter, defaultdict
from typing import NamedTuple

from mazerace_client.console.results_csv import as_csv
from tests.support.offline import World


class Scored(NamedTuple):
    room: object
    match: str
    is_last: bool
    points: dict  # By seat number.
    names: dict


def points_by_the_manual(replay, is_double):
    own = []
    for outcome in replay.outcomes:
        beaten = [other for other in replay.outcomes if other.place > outcome.place]
        own.append(len(beaten) + (0 if outcome.time is None else 1))
    teams = defaultdict(list)
    for who, points in zip(replay.entrants, own, strict=True):
        teams[who.team].append(points)
    if None not in teams:
        largest = max(map(len, teams.values()))
        own = [round(sum(teams[who.team]) * largest / len(teams[who.team])) for who in replay.entrants]
    return [2 * points if is_double else points for points in own]


class ScoredWorld(World):
    def __init__(self, *args, **options):
        super().__init__(*args, **options)
        self.scored = {}  # By the race's number in the records.

    def store(self, room, job):
        saved = super().store(room, job)
        if job.over and not job.stopped and saved.record not in self.scored:
            rules, seats = job.replay.rules, [seat.id for seat in room.round.seats]
            earlier = [race for race in self.scored.values() if race.match == room.match.uid]
            is_last = len(earlier) + 1 == rules.rounds
            points = points_by_the_manual(job.replay, is_double=rules.party and is_last and rules.rounds > 1)
            names = {who.name: seat for who, seat in zip(job.replay.entrants, seats, strict=True)}
            self.scored[saved.record] = Scored(
                room, room.match.uid, is_last, dict(zip(seats, points, strict=True)), names
            )
        return saved

    def total(self, **wanted):
        points = Counter()
        for race in self.scored.values():
            if all(getattr(race, field) == value for field, value in wanted.items()):
                points.update(race.points)
        return points

    def check_room(self, room, told):
        """The table, the evening and the podium, as one person has been told them."""
        in_match, evening, wins = self.total(match=room.match.uid), self.total(room=room), Counter()
        for race in self.scored.values():
            if race.room is room and race.is_last and len(table := self.total(match=race.match)) > 1:
                wins.update(seat for seat, points in table.items() if 0 < points == max(table.values()))
        for seat in (*told.seats, *told.final):
            assert (seat.points, seat.evening, seat.wins) == (in_match[seat.seat], evening[seat.seat], wins[seat.seat])
        if told.stage == "over" and told.rules.rounds > 1:
            assert [seat.points for seat in told.final] == sorted(in_match.values(), reverse=True)

    def check_records(self):
        for row in csv.DictReader(io.StringIO(b"".join(as_csv(self.records.history())).decode("utf-8-sig"))):
            if race := self.scored.get(int(row["race"])):
                seat = race.names.get(row["name"])
                if seat:  # Otherwise the owner has renamed them since.
                    assert (int(row["points"]), int(row["total"])) == (
                        race.points[seat],
                        self.total(match=race.match)[seat],
                    )
            else:
                assert not row["points"]
        for match in self.records.page().matches:
            races = [
                self.scored[race.id]
                for race in self.records.history()
                if race.match == match.id and race.id in self.scored
            ]
            table = self.total(match=races[0].match) if races else Counter()
            assert [points for _, points in match.points if points] == sorted(
                filter(None, table.values()), reverse=True
            )

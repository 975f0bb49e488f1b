"""One race's place in the records. It is stored at the start, at each finish, at the end, and again if par is late."""

from collections.abc import Callable
from functools import partial

from mazerace.bots.par import Par
from mazerace.game.awards import WrongTurns, feats
from mazerace.game.events import Stepped
from mazerace.game.handicap import Speeds
from mazerace.game.match import round_points
from mazerace.game.race import Race
from mazerace.game.racer import Racer
from mazerace.protocol.messages import Ending
from mazerace.replays.replay import Replay
from mazerace_server.records.facts import Entry, RoundFacts, RoundPlace
from mazerace_server.records.saving import InMatch, RecordId, SaveRace, SaveResult
from mazerace_server.rooms.outbox import Outbox, WorkOutPar
from mazerace_server.rooms.seating import Seat

_PAR_AT_THE_END = 30  # This many more slices of par are worked out for a finisher, before the results.
_PAR_OVERTIME = 35  # By this much those last slices may overrun a turn.

Stored = Callable[[SaveResult, int], None]


class RaceRecord:
    """`on_late_par` is called once a par that was not ready at the end has been stored."""

    def __init__(
        self, race: Race, seats: list[Seat], place: RoundPlace, level: str, outbox: Outbox, on_late_par: Stored
    ) -> None:
        self.place = place
        self.was_watched = False  # By someone who could see the whole maze.
        self.was_paused = False
        self.is_over = False
        self._wrong_turns = WrongTurns(len(seats))
        self._speeds = Speeds(race.terms, len(seats))
        self._was_stopped = False
        self._endings: dict[Seat, Ending] = {}
        in_match = InMatch(uid=place.match, round=place.round, weight=place.weight)
        self._id = RecordId(in_match=in_match if place.rules.rounds > 1 else None, level=level)
        self._race, self._seats, self._outbox, self._on_late_par = race, seats, outbox, on_late_par
        self._par_job = WorkOutPar(Par(race.course, race.rules), done=self._par_is_ready)

    def note_step(self, step: Stepped) -> None:
        self._wrong_turns.note(step)
        self._speeds.note(step)

    def note_ending(self, seat: Seat, ending: Ending) -> None:
        """Call this before a racer is retired, with why."""
        if self._race.racers[self._seats.index(seat)].running:
            self._endings.setdefault(seat, ending)

    def facts(self) -> RoundFacts:
        race = self._race
        points = round_points(race.outcomes(), [racer.team for racer in race.racers], self.place.weight)
        entries = [
            Entry(
                member=seat.member,
                name=entrant.name,
                kind=seat.kind,
                slot=entrant.slot,
                team=entrant.team,
                points=points[index],
                ending=self._ending(seat, race.racers[index]),
                had_special_part=race.mode.has_special_part and index == race.featured,
                identity=seat.person.identity if seat.person else "",
                first_name=seat.person.first_name if seat.person else "",
                has_name_from_owner=seat.has_name_from_owner,
                speed=self._speeds.of(index),
            )
            for index, (seat, entrant) in enumerate(zip(self._seats, race.entrants, strict=True))
        ]
        return RoundFacts(self.place, played=race.rules, entries=entries, feats=feats(race, self._wrong_turns))

    def _ending(self, seat: Seat, racer: Racer) -> Ending:
        if racer.time is not None:
            return "finished"
        return self._endings.get(seat, "" if racer.running else "did not finish")

    def begin(self) -> None:
        self._outbox.jobs.append(self._par_job)

    def save(self, done: Stored, now: int, stopped: bool = False) -> None:
        """A race is `stopped` if it is over only because its room or its server is."""
        self.is_over, self._was_stopped = self._race.over, stopped
        if self.is_over:
            par = self._par_job.par
            if not self._race.has_finisher:
                par.stop()
            par.work(_PAR_AT_THE_END, must_stop=partial(self._outbox.is_turn_over, now + _PAR_OVERTIME))
            self._par_job.is_overdue = not par.is_settled
        self._store(done)

    def store_new_names(self) -> None:
        """A race that is still on will be stored again anyway."""
        if self.is_over:
            self._store(done=lambda saved, now: None)

    def _par_is_ready(self, now: int) -> None:
        if self._par_job.is_overdue:
            self._store(self._on_late_par)

    def _store(self, done: Stored) -> None:
        job = SaveRace(
            record=self._id,
            replay=Replay.of(self._race),
            seed=self._race.course.seed,
            watched=self.was_watched,
            over=self.is_over,
            done=done,
            par=self._par_job.par.time if self.is_over else None,
            stopped=self._was_stopped,
            paused=self.was_paused,
            facts=self.facts(),
        )
        self._outbox.jobs.append(job)

    @property
    def par(self) -> int | None:
        return self._par_job.par.time

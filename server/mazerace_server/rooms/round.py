"""One race as a room runs it: the clock, the bots, the time limits, and storing each finish before it is shown."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from mazerace.bots.drivers import Driver, Drivers
from mazerace.clock import NEVER
from mazerace.game.actions import Action
from mazerace.game.events import Announced, Arrived, Event, Retired, Stepped
from mazerace.game.race import Race
from mazerace.game.race_state import LONGEST_RACE
from mazerace.protocol import messages as m
from mazerace.protocol.lead import LeadNews
from mazerace.protocol.viewers import Viewer
from mazerace.protocol.visibility import Visibility
from mazerace_server.records.facts import RoundFacts, RoundPlace
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.idle import WARNING
from mazerace_server.rooms.outbox import Outbox
from mazerace_server.rooms.race_clock import RaceClock
from mazerace_server.rooms.race_record import RaceRecord
from mazerace_server.rooms.remote_racer import NO_HINT, RemoteRacer
from mazerace_server.rooms.seating import Seat

COUNTDOWN = 3000
TITLE_CARD = 4000  # Before the countdown, in a party.
NO_FINISHER_LIMIT = 120_000  # The least time that a race with no finisher gets once someone is waiting.
_STANDINGS_EVERY = 500
_HURRY_EVERY, _HURRY_BY = 10, 240  # With only bots left, the clock jumps ahead this often, and this far.
_IDLE_WARNING = f"Others are waiting: move within {WARNING // 1000} seconds, or you are out of this race."


class Round:
    """Methods take the server's time. `drivers` move the seats that have no person in them."""

    def __init__(
        self,
        number: int,
        race: Race,
        seats: list[Seat],
        drivers: Mapping[Seat, Driver],
        outbox: Outbox,
        on_stored: Callable[[Round, SaveResult, int], None],
        place: RoundPlace,
        level: str,
    ) -> None:
        self.seats = seats
        self.due = NEVER
        self.longest_wait = NEVER  # For anyone who is waiting for the room.
        self.results: m.Results | None = None
        self.clock = RaceClock()
        self._race = race
        self._visibility = visibility = Visibility(race, number)
        self._lead = LeadNews()
        self._drivers = Drivers(race, self._show)
        self._players: dict[Seat, RemoteRacer] = {}
        self._viewers: dict[Seat, Viewer] = {}
        for seat, racer in zip(seats, race.racers, strict=True):
            if driver := drivers.get(seat):
                visibility.catch_up(visibility.add_racer(racer, driver.hear))
                self._drivers.add(racer, driver)
            else:
                self._players[seat] = RemoteRacer(seat, racer, race, visibility, self._show)
                self._viewers[seat] = visibility.add_racer(racer, seat.tell)
        self._outbox = outbox
        self._on_stored = on_stored
        self._record = RaceRecord(race, seats, place, level, outbox, on_late_par=self._show_late_par)
        self._is_held = False
        self._file = b""
        self._unstored: list[Event] = []  # Finishes, which nobody sees until they are stored.
        self._standings = visibility.standings()
        self._standings_due = 0
        self._shown_deadline = LONGEST_RACE

    def start_clock(self, now: int, countdown: int = 0) -> None:
        self.clock.set(-countdown, now)
        self.due = now
        self._save(now)
        self._record.begin()

    @property
    def is_decided(self) -> bool:
        """Whether it is over, or a person has a finish to lose."""
        return self._race.over or any(player.racer.time is not None for player in self._players.values())

    def end(self, now: int, is_whole: bool) -> None:
        """End the race where it stands, and store it. Unless it `is_whole`, it gives nobody points."""
        if self.clock.is_started and not self._record.is_over:
            stopped = not (is_whole or self._race.over)
            self._show(self._race.stop(self.clock.read(now)))
            self._save(now, stopped)

    # Viewers

    def show(self, seat: Seat, now: int) -> None:
        """Bring a person up to date, whether they are racing, new to the room, or back after a drop."""
        if seat in self._players and seat not in self._viewers:
            self._viewers[seat] = self._visibility.add_racer(self._players[seat].racer, seat.tell)
        elif seat not in self._viewers:
            sees_all = self._race.rules.open_view or seat.sees_maze
            self._viewers[seat] = self._visibility.add_watcher(seat.tell, sees_all)
            self._record.was_watched |= sees_all
        if player := self._players.get(seat):
            player.idle.reset(max(self.clock.read(now), self._race.terms.handicap(player.racer.index).wait))
            player.forget_waiting_moves()
        self._visibility.catch_up(self._viewers[seat])
        for report in filter(None, (self._clock(now), self._standings, self.results)):
            seat.tell(report)

    def dismiss_viewers(self) -> None:
        while self._viewers:
            self._visibility.remove(self._viewers.popitem()[1])

    def is_shown_to(self, seat: Seat) -> bool:
        return seat in self._viewers

    def sees_all(self, seat: Seat) -> bool:
        return seat in self._viewers and self._viewers[seat].sees_all

    def note_leaving(self, seat: Seat) -> None:
        self._record.note_ending(seat, "left")

    def leave(self, seat: Seat, now: int) -> None:
        if self.clock.is_started:
            self.give_up(seat, now)
        if viewer := self._viewers.pop(seat, None):
            self._visibility.remove(viewer)

    # Commands

    def move(self, seat: Seat, move: m.Move, now: int) -> None:
        """Raises Refusal."""
        if (player := self._players.get(seat)) and not self.results:
            self._take(player, move, now)

    def hint(self, seat: Seat, now: int) -> None:
        """Raises Refusal."""
        player = self._players.get(seat)
        if player and player.racer.hints != self._race.terms.allowed:
            self._take(player, m.AskHint(), now)
        else:
            seat.tell(NO_HINT)

    def give_up(self, seat: Seat, now: int) -> None:
        if player := self._players.get(seat):
            self._record.note_ending(seat, "gave up")
            self.pause(False, now)
            self._bring_up_to(now)
            self._show(self._race.apply(player.racer, Action.GIVE_UP, self.clock.read(now)))
            self.tick(now)

    def hold(self, is_held: bool, now: int) -> None:
        """Pause while nobody can reach the server. That does not end a pause that a racer asked for."""
        if is_held and not self.clock.is_paused:
            self.pause(True, now)
            self._is_held = True
        elif self._is_held and not is_held:
            self.pause(False, now)

    def pause(self, paused: bool, now: int) -> None:
        self._is_held = False
        if paused == self.clock.is_paused or not self.clock.is_started:
            return
        self.tick(now)
        if not self._record.is_over:
            self.clock.pause(paused, now)
            self._record.was_paused = True
            self.due = NEVER if paused else now
            self._tell_all(self._clock(now))

    def replay(self) -> m.ReplayFile:
        """Raises Refusal."""
        return self._visibility.replay(self._file)

    def facts(self) -> RoundFacts:
        return self._record.facts()

    def rename(self, seat: Seat) -> None:
        if seat in self.seats:
            index, entrants = self.seats.index(seat), self._race.entrants.copy()
            entrants[index] = replace(entrants[index], name=seat.name)
            self._race.entrants = entrants
            self._tell_all(m.Renamed(racer=index, name=seat.name))
            self._record.store_new_names()

    # Time

    def tick(self, now: int) -> None:
        race, clock = self._race, self.clock
        if not clock.is_started or clock.is_paused or self._record.is_over:
            return
        hurried = clock.read(now) >= 0 and self._only_bots_are_running()
        if hurried:
            clock.set(self._run_bots(clock.read(now) + _HURRY_BY, now), now)
            race.limit(race.terms.time_limit or clock.read(now) + NO_FINISHER_LIMIT)
        time = clock.read(now)
        self._run_bots(time, now)
        self._show(race.advance(time))
        for player in self._players.values():
            player.take_turns(time)
        if regular := now >= self._standings_due:
            self._standings_due = now + _STANDINGS_EVERY
            self._limit_waiting(time)
        if self._unstored or race.over:
            self._save(now)
        if regular or race.over:
            self._show_standings()
        if race.deadline != self._shown_deadline or (hurried and regular):
            self._shown_deadline = race.deadline
            self._tell_all(self._clock(now))
        if not race.over:
            soonest = now + _HURRY_EVERY if hurried else clock.when(self._next_event())
            self.due = max(min(soonest, self._standings_due), now + 1)

    def _next_event(self) -> int:
        """On the race's clock."""
        turns = [player.next_turn for player in self._players.values()]
        if self._drivers.due is not None:
            turns.append(self._drivers.due)
        return min([self._race.due, *turns])

    def _run_bots(self, until: int, now: int) -> int:
        """Returns the race time that they have got to. Bots that think too long make their other moves late."""
        while (due := self._drivers.due) is not None and due <= until:
            self._drivers.run_until(due)
            if self._outbox.is_turn_over(now):
                return max(due, self._race.time)
        return until

    def _take(self, player: RemoteRacer, command: m.Move | m.AskHint, now: int) -> None:
        """Raises Refusal."""
        self._bring_up_to(now)
        player.add(command)
        if self.clock.is_paused:
            return
        player.take_turns(self.clock.read(now))
        if player.waiting or not player.racer.running or self._unstored or self.clock.when(self._race.due) < self.due:
            self.tick(now)

    def _bring_up_to(self, now: int) -> None:
        """Call this before a racer acts. A lone racer's first action starts the clock."""
        if not self.clock.is_started:
            self.start_clock(now)
            self._tell_all(self._clock(now))
        if now >= self.due:
            self.tick(now)

    def _only_bots_are_running(self) -> bool:
        people_running = any(player.racer.running for player in self._players.values())
        return not people_running and any(racer.running for racer in self._race.racers)

    def _limit_waiting(self, time: int) -> None:
        """While someone waits for the room, idle racers are retired and the race has a time limit."""
        race = self._race
        if not any(map(self._is_waiting, self._viewers)):
            return
        for seat, player in self._players.items():
            # A dropped racer is not idle. Its seat is kept for a time of its own.
            verdict = player.idle.check(time) if player.racer.running and not seat.away else None
            if verdict == "warn":
                seat.tell(m.Refused("idle", _IDLE_WARNING))
            elif verdict == "retire":
                self._record.note_ending(seat, "idle")
                self._show(race.apply(player.racer, Action.GIVE_UP, time))
        race.limit(max(time, 0) + self.longest_wait)
        if not race.has_finisher:
            perfect_run = len(race.course.way) * race.racers[0].pace.interval
            race.limit(max(time, 0) + max(NO_FINISHER_LIMIT, 10 * perfect_run))

    def _is_waiting(self, seat: Seat) -> bool:
        racing = seat in self._players and self._players[seat].racer.running
        return seat.kind == "person" and seat.slot is not None and not seat.away and not racing

    # Showing and storing

    def _show(self, events: list[Event]) -> None:
        for event in events:
            if type(event) is Arrived:
                self._unstored.append(event)
                continue
            self._visibility.show((event,))
            if type(event) is Stepped:
                self._record.note_step(event)
            elif type(event) is Retired or type(event) is Announced:
                self._standings_due = 0

    def _save(self, now: int, stopped: bool = False) -> None:
        finishes, self._unstored = self._unstored, []
        if self._race.over:
            self.due = NEVER
        self._record.save(partial(self._stored, finishes, self._race.over), now, stopped)

    def _stored(self, finishes: list[Event], over: bool, saved: SaveResult, now: int) -> None:
        self._visibility.show(finishes)
        self._show_standings()
        if over:
            self._file = saved.file
            results = self._visibility.results(saved.verdicts, saved.record, self._record.place.weight)
            self.results = replace(results, par=self._record.par)
            self._tell_all(self.results)
        self._on_stored(self, saved, now)

    def _show_late_par(self, saved: SaveResult, now: int) -> None:
        """Form comes with par. The rest of a verdict stays, since by now the run is its own former best."""
        assert self.results
        racers = self.results.racers.copy()
        for index, verdict in enumerate(saved.verdicts):
            earlier = racers[index].verdict or verdict
            racers[index] = replace(racers[index], verdict=replace(earlier, form=verdict.form))
        self.results = replace(self.results, racers=racers, par=self._record.par)
        self._tell_all(self.results)

    def _show_standings(self) -> None:
        standings = self._visibility.standings([player.racer for seat, player in self._players.items() if seat.away])
        if standings != self._standings:
            self._standings = standings
            self._tell_all(standings)
        if news := self._lead.after(standings, self._race.time):
            self._tell_all(news)

    def _tell_all(self, report: m.Report) -> None:
        for seat in self._viewers:
            seat.tell(report)

    def _clock(self, now: int) -> m.Clock:
        race = self._race
        deadline = None if race.deadline == LONGEST_RACE else max(race.deadline, 0)
        reason = "someone has finished" if race.has_finisher and race.terms.grace else "others are waiting"
        return m.Clock(
            elapsed=min(self.clock.read(now), LONGEST_RACE) if self.clock.is_started else None,
            deadline=deadline,
            reason="" if deadline in (None, race.terms.time_limit) else reason,
            zero=self.clock.zero,
            paused=self.clock.is_paused,
        )

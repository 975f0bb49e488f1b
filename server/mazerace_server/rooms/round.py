"""One race as a room runs it: the clock, the bots, the time limits, and storing each finish before it is shown."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from mazerace.bots.drivers import Driver, Drivers
from mazerace.bots.par import Par
from mazerace.clock import NEVER
from mazerace.errors import Refusal
from mazerace.game.actions import Action
from mazerace.game.awards import Feat, WrongTurns, feats
from mazerace.game.events import Announced, Event, Finished, Retired, Stepped
from mazerace.game.race import Race
from mazerace.game.race_state import LONGEST_RACE
from mazerace.game.racer import Racer
from mazerace.protocol import messages as m
from mazerace.protocol.lead import LeadNews
from mazerace.protocol.viewers import Viewer
from mazerace.protocol.visibility import Visibility
from mazerace.replays.replay import Replay
from mazerace_server.records.saving import RecordId, SaveRace, SaveResult
from mazerace_server.rooms.idle import WARNING, IdleTimer
from mazerace_server.rooms.outbox import Outbox
from mazerace_server.rooms.seating import Seat

COUNTDOWN = 3000
TITLE_CARD = 4000  # Before the countdown, in a party.
NO_FINISHER_LIMIT = 120_000  # The least time that a race with no finisher gets once someone is waiting.
_STANDINGS_EVERY = 500
_HURRY_EVERY, _HURRY_BY = 10, 240  # With only bots left, the clock jumps ahead this often, and this far.
_PAR_AT_THE_END = 30  # This many more slices of par are worked out for a finisher.
_PAR_OVERTIME = 35  # By this much those last slices may overrun a turn.
_IDLE_WARNING = f"Others are waiting: move within {WARNING // 1000} seconds, or you are out of this race."


class _Player(Struct, eq=False):
    """A racer with someone at the keys."""

    racer: Racer
    last_move: int = -1
    idle: IdleTimer = field(default_factory=IdleTimer)


class Round:
    """Methods take the server's time. `drivers` move the seats that have no person in them."""

    def __init__(
        self,
        number: int,
        race: Race,
        seats: list[Seat],
        drivers: Mapping[Seat, Driver],
        outbox: Outbox,
        on_stored: Callable[["Round", SaveResult, int], None],
        record_id: RecordId,
    ) -> None:
        self.seats = seats
        self.due = NEVER
        self.longest_wait = NEVER  # For anyone who is waiting for the room.
        self.results: m.Results | None = None
        self._race = race
        self._visibility = visibility = Visibility(race, number)
        self._lead = LeadNews()
        self._drivers = Drivers(race, self._show)
        self._players: dict[Seat, _Player] = {}
        self._viewers: dict[Seat, Viewer] = {}
        for seat, racer in zip(seats, race.racers, strict=True):
            if driver := drivers.get(seat):
                visibility.catch_up(visibility.add_racer(racer, driver.hear))
                self._drivers.add(racer, driver)
            else:
                self._players[seat] = _Player(racer)
                self._viewers[seat] = visibility.add_racer(racer, seat.tell)
        self._outbox = outbox
        self._on_stored = on_stored
        self._record_id = record_id
        self._par = Par(race.course, race.rules)
        self._wrong_turns = WrongTurns(len(seats))
        self._watched = False  # By someone who could see the whole maze.
        self._file = b""
        self._zero: int | None = None  # When the race's clock reads 0.
        self._over = False
        self._unstored: list[Event] = []  # Finishes, which nobody sees until they are stored.
        self._standings = visibility.standings()
        self._standings_due = 0
        self._shown_deadline = LONGEST_RACE

    @property
    def started(self) -> bool:
        return self._zero is not None

    def start_clock(self, now: int, countdown: int = 0) -> None:
        self._zero = now + countdown
        self.due = now
        self._save(now)
        self._outbox.jobs.append(self._par)

    def end(self, now: int) -> None:
        """Stop the race where it stands, and store it. Nobody hears any more of it."""
        while self._viewers:
            self._visibility.remove(self._viewers.popitem()[1])
        if self._zero is not None and not self._over:
            stopped = not self._race.over
            self._show(self._race.stop(now - self._zero))
            self._save(now, stopped)

    # Viewers

    def show(self, seat: Seat, now: int) -> None:
        """Bring a person up to date, whether they are racing, new to the room, or back after a drop."""
        if seat in self._players and seat not in self._viewers:
            self._viewers[seat] = self._visibility.add_racer(self._players[seat].racer, seat.tell)
        elif seat not in self._viewers:
            sees_all = self._race.rules.open_view or seat.sees_maze
            self._viewers[seat] = self._visibility.add_watcher(seat.tell, sees_all)
            self._watched |= sees_all
        if seat in self._players and self._zero is not None:
            self._players[seat].idle.reset(now - self._zero)
        self._visibility.catch_up(self._viewers[seat])
        for report in filter(None, (self._clock(now), self._standings, self.results)):
            seat.tell(report)

    def is_shown_to(self, seat: Seat) -> bool:
        return seat in self._viewers

    def sees_all(self, seat: Seat) -> bool:
        return seat in self._viewers and self._viewers[seat].sees_all

    def leave(self, seat: Seat, now: int) -> None:
        if self.started:
            self.give_up(seat, now)
        if viewer := self._viewers.pop(seat, None):
            self._visibility.remove(viewer)

    # Commands

    def move(self, seat: Seat, move: m.Move, now: int) -> None:
        if not (player := self._players.get(seat)) or self.results:
            return
        is_new = move.number > player.last_move
        if is_new:
            player.last_move = move.number
            self._visibility.number_move(player.racer, move.number)
        made = is_new and self._act(player, Action.use(move.direction) if move.use else move.direction, now)
        if move.use or not made:
            self._visibility.show_unmoved(player.racer)

    def hint(self, seat: Seat, now: int) -> None:
        """Raises Refusal."""
        player = self._players.get(seat)
        if not (player and player.racer.hints != self._race.terms.allowed and self._act(player, Action.HINT, now)):
            raise Refusal("no hint", "You cannot have a hint now.")

    def give_up(self, seat: Seat, now: int) -> None:
        if player := self._players.get(seat):
            self._act(player, Action.GIVE_UP, now)

    def replay(self) -> m.ReplayFile:
        """Raises Refusal."""
        return self._visibility.replay(self._file)

    def feats(self) -> list[Feat]:
        return feats(self._race, self._wrong_turns)

    # Time

    def tick(self, now: int) -> None:
        if self._zero is None or self._over:
            return
        race = self._race
        hurried = now >= self._zero and self._only_bots_are_running()
        if hurried:
            self._zero = now - self._run_bots(now - self._zero + _HURRY_BY, now)
            race.limit(race.terms.time_limit or now - self._zero + NO_FINISHER_LIMIT)
        time = now - self._zero
        self._run_bots(time, now)
        self._show(race.advance(time))
        if regular := now >= self._standings_due:
            self._standings_due = now + _STANDINGS_EVERY
            self._limit_waiting(time)
        if self._unstored or race.over:
            self._save(now)
        if regular or self._over:
            self._show_standings()
        if race.deadline != self._shown_deadline or (hurried and regular):
            self._shown_deadline = race.deadline
            self._tell_all(self._clock(now))
        if not self._over:
            next_move = NEVER if self._drivers.due is None else self._drivers.due
            soonest = now + _HURRY_EVERY if hurried else self._zero + min(next_move, race.due)
            self.due = max(min(soonest, self._standings_due), now + 1)

    def _run_bots(self, until: int, now: int) -> int:
        """Returns the race time that they have got to. Bots that think too long make their other moves late."""
        while (due := self._drivers.due) is not None and due <= until:
            self._drivers.run_until(due)
            if self._outbox.is_turn_over(now):
                return max(due, self._race.time)
        return until

    def _act(self, player: _Player, action: int, now: int) -> bool:
        """Returns whether the action was allowed. A lone racer's first action starts the clock."""
        if self._zero is None:
            self.start_clock(now)
            self._tell_all(self._clock(now))
        if now >= self.due:
            self.tick(now)
        assert self._zero is not None
        racer, taken = player.racer, player.racer.actions
        player.idle.reset(now - self._zero)
        self._show(self._race.apply(racer, action, now - self._zero))
        if not racer.running or self._unstored or self._zero + self._race.due < self.due:
            self.tick(now)
        return racer.actions > taken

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
            if type(event) is Finished:
                self._unstored.append(event)
                continue
            self._visibility.show((event,))
            if type(event) is Stepped:
                self._wrong_turns.note(event)
            elif type(event) is Retired or type(event) is Announced:
                self._standings_due = 0

    def _save(self, now: int, stopped: bool = False) -> None:
        self._over = self._race.over
        if self._over:
            self.due = NEVER
            must_stop = partial(self._outbox.is_turn_over, now + _PAR_OVERTIME)
            self._par.work(_PAR_AT_THE_END * self._race.has_finisher, must_stop)
            self._par.stop()
        done, self._unstored = partial(self._stored, self._unstored, self._over), []
        replay, seed, par = Replay.of(self._race), self._race.course.seed, self._par.time if self._over else None
        self._outbox.jobs.append(SaveRace(self._record_id, replay, seed, self._watched, self._over, done, par, stopped))

    def _stored(self, finishes: list[Event], over: bool, saved: SaveResult, now: int) -> None:
        self._visibility.show(finishes)
        self._show_standings()
        if over:
            self._file = saved.file
            self.results = replace(self._visibility.results(saved.verdicts, saved.record), par=self._par.time)
            self._tell_all(self.results)
        self._on_stored(self, saved, now)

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
        elapsed = None if self._zero is None else min(now - self._zero, LONGEST_RACE)
        return m.Clock(elapsed, deadline, "" if deadline in (None, race.terms.time_limit) else reason)

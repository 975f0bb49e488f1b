"""People do anything, in any order, to a whole server with no sockets. The rules must hold after every step."""

import logging
from collections import Counter
from itertools import combinations
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace

from mazerace.clock import NEVER
from mazerace.game.course import MazeSource
from mazerace.game.pace import ALLOWANCE
from mazerace.game.rules import RULES, Rules
from mazerace.game.terms import LATEST_MOVE
from mazerace.protocol import messages as m
from mazerace.replays.verify import verify_replay
from mazerace.work import finish
from mazerace_server import limits
from mazerace_server.records.store import Records
from mazerace_server.rooms.idle import IDLE
from mazerace_server.rooms.lobby import BETWEEN_ROUNDS, LAST_CALL
from mazerace_server.rooms.round import COUNTDOWN, NO_FINISHER_LIMIT
from tests.endurance.trial import finding
from tests.support.fog_auditor import Auditor
from tests.support.offline import Person, source_of
from tests.support.random_races import random_rules
from tests.support.score_keeper import ScoredWorld

ANYONE = st.integers(0, 5)
NAMES = st.sampled_from(["Mei", "Sam", "Kit", "mei", "Pipbot"])
ANY_RULES = st.builds(
    lambda seed, **chosen: Rules(**random_rules(seed) | chosen),
    st.integers(0, 999),
    rounds=st.integers(1, 3),
    party=st.sampled_from([False, False, True]),
    bots=st.sampled_from([0, 0, 0, 1, 2, 15]),
)
NONSENSE = st.sampled_from([Rules(teams=1), Rules(mode="hunt", teams=2), Rules(mode="treasure", size=(5, 5))])
PICTURES = ["SE", "S#E", "S..#. ##.#. ....E", "E..S....E", "S.......... ##########. E.........."]
CHOICES = st.sampled_from(
    [
        *map(source_of, PICTURES),
        MazeSource(maze=replace(source_of("S.E").maze, walls=b"too long")),
        MazeSource(maze=replace(source_of("S.E").maze, start=2)),
        MazeSource(seed=2**64 - 1),
        MazeSource(daily=True),
        MazeSource(),
    ]
)
CLAIMS = st.sampled_from(["long ago", "true", "future", "none"])
WAITS = st.sampled_from([1, 40, 200, 1000, COUNTDOWN, COUNTDOWN, BETWEEN_ROUNDS, IDLE, LAST_CALL])


class Suspect(Person):
    """Everything that this person is told is checked as it arrives."""

    def __init__(self, world, name, tally, **hello):
        self.is_owner = hello["owner"]
        self._tally = tally
        self._audit = Auditor(self)
        self._steps = []
        self.unanswered = []
        super().__init__(world, name, **hello)

    def send(self, report):
        self._tally[type(report).__name__] += 1
        self._audit(report)
        if isinstance(report, m.Start):
            self.unanswered = []
        elif isinstance(report, m.Moved) and self.unanswered and report.number >= self.unanswered[0]:
            assert report.number == self.unanswered.pop(0) or any(r.command == "move" for r in self.all(m.Refused))
        if isinstance(report, m.Start) and not report.steps:
            self._steps = []
        elif isinstance(report, m.Moved) and report.square != self.view.square:
            self._check_pace()
            # Whatever the racer claims, it has had the time for every step.
            assert (report.steps - 1) * 1000 / self.view.rules.pace <= report.time + ALLOWANCE
        elif isinstance(report, m.Results) and self.view.finish and self.view.finish.place:
            assert report.racers[self.view.you].outcome.place == self.view.finish.place
        super().send(report)

    def do(self, command):
        if isinstance(command, m.Move) and is_running(self):
            self.unanswered.append(command.number)
        super().do(command)

    def _check_pace(self):
        now, interval = self.world.now, 1000 / self.view.rules.pace
        saved_up = 0 if self.view.rules.mode == "hunt" else LATEST_MOVE
        for since, then in enumerate(reversed(self._steps), 1):
            assert now - then >= since * interval - ALLOWANCE - saved_up
        self._steps.append(now)


def is_running(person):
    return person.room and person.room.phase == "race" and person.view and person.view.running


class Visitors(RuleBasedStateMachine):
    def __init__(self, tally):
        super().__init__()
        self.tally = tally
        self.folder = TemporaryDirectory()
        self.records = Records(Path(self.folder.name, "records.sqlite"))
        self.records.database._connection(write=True).execute("PRAGMA synchronous = OFF")  # Not to wait for the disk.
        self.world = ScoredWorld(records=self.records)
        self.people = []
        self.faults = BufferingHandler(1000)
        self.faults.setLevel(logging.ERROR)
        logging.getLogger("mazerace").addHandler(self.faults)

    def pick(self, who, linked=True):
        """A list of one, or of none."""
        people = self.present(linked)
        return [people[who % len(people)]] if people else []

    def present(self, linked=True):
        sessions = self.world.rooms.sessions
        return [p for p in self.people if p.session.token in sessions and bool(p.session.peer) == linked]

    def pick_racer(self, who):
        """Races are where most can go wrong, so one is begun if nobody is in one."""
        if not any(map(is_running, self.present())):
            self.all_get_ready(COUNTDOWN)
        racers = list(filter(is_running, self.present()))
        return [racers[who % len(racers)]] if racers else []

    def tell(self, who, command):
        for person in self.pick(who):
            person.do(command)

    @initialize(rules=ANY_RULES, seed=st.integers(0, 99), people=st.integers(1, 3), racing=st.booleans())
    def open(self, rules, seed, people, racing):
        self.world = ScoredWorld(seed=seed, records=self.records, **{name: getattr(rules, name) for name in RULES})
        for name in ("Mei", "Sam", "Kit")[:people]:
            self.join(name, watch=False, numbered=False)
        if racing:
            self.all_get_ready(COUNTDOWN)

    # Coming and going

    @rule(name=NAMES, watch=st.booleans(), numbered=st.booleans(), owner=st.booleans())
    def join(self, name, watch, numbered, owner=False):
        self.people.append(
            person := Suspect(self.world, name, self.tally, numbered=numbered, owner=owner, identity=name)
        )
        person.do(m.Enter(watch=watch))

    @rule(who=ANYONE)
    def leave(self, who):
        for person in self.pick(who):
            person.leave()

    @rule(who=ANYONE)
    def drop(self, who):
        for person in self.pick(who):
            person.drop()

    @rule(outage=st.sampled_from([5000, 70_000]))
    def everyone_is_cut_off_and_comes_back(self, outage):
        """Each has the evening's points that they had, whichever order they come in."""
        people = [person for person in self.present() if person.room and person.room.code == m.MAIN_ROOM]
        racers = [person for person in people if person.session.place[1].slot is not None]
        for person in people:
            person.drop()
        self.world.wait(outage)
        evening = self.world.total(room=self.world.room)
        for person in reversed(racers):
            if person.session.token in self.world.rooms.sessions:
                person.resume()
                continue
            self.join(person.name, watch=False, numbered=True, owner=person.is_owner)
            again, is_one_of_a_kind = self.people[-1], sum(other.name == person.name for other in self.people) == 2
            if again.room and is_one_of_a_kind and evening[person.room.you]:
                self.tally["returns"] += 1
                assert again.room.you == person.room.you

    @rule(who=ANYONE, noticed=st.booleans())
    def resume(self, who, noticed):
        """A client may come back before the server has noticed that it went."""
        for person in self.pick(who, linked=not noticed):
            person.resume()
            self.tally["resumed"] += 1

    @rule(who=ANYONE, rules=ANY_RULES, access=st.sampled_from(["listed", "unlisted", "alone"]))
    def create(self, who, rules, access):
        self.tell(who, m.Create(rules, access))

    @rule(who=ANYONE, where=ANYONE, watch=st.booleans())
    def enter(self, who, where, watch):
        codes = list(self.world.rooms.by_code)
        self.tell(who, m.Enter(codes[where % len(codes)], watch))

    # In a room

    @rule(who=ANYONE, command=st.builds(m.SetRules, ANY_RULES | NONSENSE) | st.builds(m.SetMaze, CHOICES))
    def change_the_race(self, who, command):
        self.tell(who, command)

    @rule(who=ANYONE, command=st.sampled_from([m.Ready(), m.Ready(False), m.StartNow()]))
    def get_ready(self, who, command):
        self.tell(who, command)

    @rule(then=st.sampled_from([COUNTDOWN, 0]))
    def all_get_ready(self, then):
        for person in self.present():
            person.do(m.Ready())
        self.world.wait(then)

    @rule(who=ANYONE, whom=ANYONE, command=st.sampled_from([m.Remove, m.Mute]))
    def remove_or_mute(self, who, whom, command):
        for person in self.pick(who):
            if person.room:
                person.do(command(person.room.seats[whom % len(person.room.seats)].seat))

    @rule(who=ANYONE, command=st.builds(m.Vote, st.integers(0, 2)) | st.builds(m.Pause, st.booleans()))
    def vote_or_pause(self, who, command):
        self.tell(who, command)

    @rule(who=ANYONE, command=st.builds(m.ChooseTeam, st.integers(0, 3)) | st.just(m.StopRound()))
    def choose_a_team_or_stop_the_round(self, who, command):
        self.tell(who, command)

    @rule(who=ANYONE, whom=ANYONE, name=NAMES)
    def rename_another(self, who, whom, name):
        for person in self.pick(who):
            if person.room:
                person.do(m.RenameOther(person.room.seats[whom % len(person.room.seats)].seat, name))

    @rule(winner=ANYONE)
    def finish_a_round(self, winner):
        for person in self.pick_racer(winner):
            person.play(99, 250)
        for person in self.present():
            person.do(m.GiveUp())
        self.world.wait(5000)

    @rule(who=ANYONE, name=NAMES)
    def rename(self, who, name):
        self.tell(who, m.Rename(name))

    @rule(who=ANYONE, shown=st.booleans())
    def show_the_maze(self, who, shown):
        for person in self.pick(who):
            if person.room and person.is_owner:
                room, seat = person.session.place
                self.world.shown[seat] = shown and self.world.courses.get(room)
            person.do(m.ShowMaze(shown))

    @rule(who=ANYONE, text=st.text(max_size=8) | st.just("\ufb2c" * 200))
    def chat(self, who, text):
        self.tell(who, m.Say(text))

    @rule(who=ANYONE, command=st.sampled_from([m.AskReplay(), m.AskHint(), m.AskRooms(), m.AskRecords()]))
    def ask(self, who, command):
        self.tell(who, command)

    # In a race

    @rule(who=ANYONE, way=st.text("RDLU", min_size=1, max_size=8), every=st.sampled_from([100, 0, 20, 250]))
    def move(self, who, way, every):
        for person in self.pick(who):
            person.walk(way, every)

    @rule(who=ANYONE, stall=st.sampled_from([5000, 1500, 300]), moves=st.sampled_from([60, 15]), claims=CLAIMS)
    def send_a_bunch_after_a_stall(self, who, stall, moves, claims):
        """The times that its moves claim are true, lies or missing."""
        for person in self.pick_racer(who):
            began = self.world.now - (person.last(m.Clock).zero or self.world.now)
            interval = 1000 // person.view.rules.pace
            self.world.wait(stall)
            if not is_running(person):
                return
            way = person.way_out(moves)
            if moves > 15 and way:  # To and fro, since few of these mazes have so long a way out.
                way = bytes([way[0], way[0] ^ 1]) * (moves // 2)
            for number, direction in enumerate(way):
                true_time = max(began + number * interval, 0)
                person.move(direction, made={"true": true_time, "long ago": 0, "future": 2**30, "none": None}[claims])
            self.tally["bunched"] += len(way)

    @rule(who=ANYONE, steps=st.sampled_from([99, 3]), every=st.sampled_from([250, 250, 30]))
    def head_for_the_exit(self, who, steps, every):
        for person in self.pick_racer(who):
            person.play(steps, every)

    @rule(who=ANYONE, then=st.text("RDLU", max_size=3))
    def take_a_hint(self, who, then):
        for person in self.pick_racer(who):
            person.do(m.AskHint())
            person.walk(then)

    @rule(who=ANYONE, facing=st.integers(0, 3))
    def use_an_item(self, who, facing):
        for person in self.pick(who):
            person.move(facing, use=True)

    @rule(who=ANYONE)
    def give_up(self, who):
        self.tell(who, m.GiveUp())

    # The world

    @rule(milliseconds=WAITS)
    def wait(self, milliseconds):
        self.world.wait(milliseconds)

    @rule(stalled=st.sampled_from([False, False, True]))
    def stall_mazes_and_storage(self, stalled):
        self.world.stalled = stalled
        self.world.work()

    # What must hold

    @invariant()
    def no_fault_was_swallowed(self):
        self.tally["checks"] += 1
        for record in self.faults.buffer:
            raise record.exc_info[1]

    @invariant()
    def everyone_knows_where_they_are(self):
        for person in self.present():
            if not person.session.place:
                assert person.room is None
                continue
            room, seat = person.session.place
            assert (person.room.code, person.room.phase, person.room.you) == (room.code, room.phase, seat.id)
            if (view := person.view) and view.results and view.you is not None:
                assert view.steps == view.results.racers[view.you].outcome.steps

    @invariant()
    def everyone_is_told_the_true_scores(self):
        for person in self.present():
            if person.session.place:
                self.world.check_room(person.session.place[0], person.room)
                self.tally["podiums"] += bool(person.room.final)

    @invariant()
    def rooms_are_in_order(self):
        rooms = self.world.rooms.by_code.values()
        assert self.world.alarms == {room: room.due for room in rooms if room.due != NEVER}
        for room in rooms:
            assert room.seats.people or room.code == m.MAIN_ROOM or room.scoreboard.rounds or room.live_round
            for one, other in combinations(room.seats, 2):
                assert one.name.casefold() != other.name.casefold()
                assert one.slot != other.slot or one.slot is None

    def teardown(self):
        try:
            if not self.faults.buffer:
                self.no_move_is_lost()
                self.no_room_is_stuck()
                self.nothing_is_left_over()
                self.world.check_records()
                self.no_fault_was_swallowed()
        finally:
            logging.getLogger("mazerace").removeHandler(self.faults)
            self.records.close()
            self.folder.cleanup()

    def no_move_is_lost(self):
        """Each racer's moves are all answered in the end, in order."""
        self.world.wait(limits.WAITING_MOVES * 250)
        for person in filter(is_running, self.present()):
            if not person.last(m.Clock).paused and not any(r.command == "move" for r in person.all(m.Refused)):
                assert not person.unanswered

    def no_room_is_stuck(self):
        """One player who has had enough can end any race, and then those who are there can begin another."""
        self.stall_mazes_and_storage(False)
        self.world.wait(limits.SEAT_KEPT)
        for person in self.present():
            if not person.session.place or person.session.place[1] is not person.session.place[0].seats.host:
                continue
            room = person.session.place[0]
            if person.session.place[1].slot is None:
                continue
            for _ in range(2 * NO_FINISHER_LIMIT // 1000):
                if person.room.phase == "race":
                    person.do(m.GiveUp())
                    self.world.wait(1000)
            assert person.room.phase != "race"
            before = person.view
            person.do(m.Pause(False))
            heard = len(person.all(m.Chat))
            self.get_ready_in(room)
            if room.match.source.maze and person.room.phase != "race" and len(person.all(m.Chat)) > heard:
                person.do(m.SetMaze(MazeSource()))  # The room has said that its maze does not suit its new rules.
                self.get_ready_in(room)
            assert person.view is not before and person.view.running

    def get_ready_in(self, room):
        for person in self.present():
            if person.room and person.room.code == room.code:
                person.do(m.Ready())

    def nothing_is_left_over(self):
        for person in self.present():
            person.leave()
        self.world.wait(limits.EVENING_KEPT)
        rooms = self.world.rooms
        assert not (rooms.sessions or self.world.alarms or self.world.jobs) and list(rooms.by_code) == [m.MAIN_ROOM]
        for replay in self.world.kept:  # This runs every bot's moves against the walls and the pace too.
            finish(verify_replay(replay))


def trial(examples):
    tally = Counter()
    options = settings(
        max_examples=examples,
        stateful_step_count=60,
        derandomize=True,
        database=None,
        phases=[Phase.generate],  # Shrinking a failure takes minutes.
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Visitors(tally), settings=options)
    figures = {
        "states checked": tally.pop("checks"),
        "moves sent in bunches": tally.pop("bunched", 0),
        "podiums checked": tally.pop("podiums", 0),
        "returns with points": tally.pop("returns", 0),
        "resumes": tally.pop("resumed"),
        "reports audited": tally.total(),
        **{
            f"{kind} reports": tally[kind]
            for kind in ("Moved", "Rival", "Things", "Seen", "News", "Hinted", "Finished", "Results", "Outside")
        },
    }
    return finding(figures, {f"some {label}": count for label, count in figures.items()})

"""A whole server with no sockets, on a clock that the test turns. Every message still crosses the real wire format."""

from itertools import count
from random import Random
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from mazerace.bots import Action
from mazerace.bots.built_in import Hard
from mazerace.clock import NEVER, today
from mazerace.errors import MazeraceError
from mazerace.game.building import measure_course
from mazerace.game.course import MazeSource
from mazerace.game.modes import terms_for
from mazerace.game.packed_maze import PackedMaze
from mazerace.game.race import Race
from mazerace.game.racer import Entrant
from mazerace.game.rules import Rules
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace.protocol.credentials import owner_proof
from mazerace.protocol.race_view import RaceView
from mazerace.replays.file import to_bytes
from mazerace.tour.level import read_picture
from mazerace.work import finish
from mazerace_server.records.saving import SaveResult
from mazerace_server.rooms.outbox import BuildMaze, WorkOutPar
from mazerace_server.rooms.rooms import Rooms
from mazerace_server.rooms.setup import Setup

LETTERS = "UDRL"
OWNER_KEY = b"key"
PAR_EVERY = 5  # A real server works out a slice about this often.


def drawn(picture):
    return read_picture(picture)[0]


def source_of(picture):
    return MazeSource(maze=PackedMaze.of(drawn(picture)))


def race_on(picture, racers=1, featured=0, fixtures=(), terms=None, **rules):
    """The bare engine. In the picture, k is a key, c a coin, g a gem, b a box, and M where the minotaur starts.

    `terms` has those that are to differ from the usual.
    """
    rules, layout = Rules(**rules), replace(read_picture(picture)[1], fixtures=tuple(fixtures))
    entrants = [Entrant(f"R{n}", "person", n, n % rules.teams if rules.teams else None) for n in range(racers)]
    course = finish(measure_course(drawn(picture), rules, layout))
    return Race(course, rules, replace(terms_for(rules, racers == 1), **terms or {}), entrants, featured)


def walk(race, racer, way):
    """Move a racer of the bare engine as soon as the pace allows. Returns the events."""
    moves = (LETTERS.index(step) if isinstance(step, str) else step for step in way)
    return [event for move in moves for event in race.apply(racer, move, max(race.time, racer.pace.due))]


class World:
    """Stands in for the job runner, and so sees each maze that is built and each race that is stored.

    Jobs wait in `jobs` until `work()`, which every step calls unless `stalled` is set.
    """

    def __init__(self, picture=None, *, seed=None, password="", records=None, setup=None, luck=0, evening=(), **rules):
        source = source_of(picture) if picture else MazeSource(seed=seed)
        self.now = 1_000_000
        self.jobs, self.alarms, self.kept, self.pars = [], {}, [], []
        self.courses, self.saves = WeakKeyDictionary(), WeakKeyDictionary()
        self.stalled = False
        self.audits = {}  # What each racer has earned, and where it began, for the fog auditor.
        self.shown = {}  # The course that each owner's seat has asked to see, for the fog auditor too.
        self.reminder = NEVER
        self.is_slow = False
        self.records = records
        self.rooms = Rooms(setup or Setup(Rules(**rules), source), password, self, Random(luck), OWNER_KEY)
        if evening:
            self.rooms.carry_on(evening, self.now)

    @property
    def room(self):
        return self.rooms.by_code[m.MAIN_ROOM]

    @property
    def course(self):
        return self.courses[self.room]

    def wake(self, room, at):
        self.alarms[room] = at
        if at == NEVER:
            del self.alarms[room]

    def remind(self, at):
        self.reminder = at

    def is_turn_over(self, began):
        return self.is_slow

    def today(self):
        return today()

    def run(self, room, job):
        if isinstance(job, WorkOutPar):
            self.pars.append((room, job))
        else:
            self.jobs.append((room, job))

    def send_records(self, session):
        session.send(m.RecordsPage([], [], "", []))

    def work(self):
        while self.jobs and not self.stalled:
            room, job = self.jobs.pop(0)
            if not isinstance(job, BuildMaze):
                self.saves[room] = job.replay, job.over
                self.rooms.act(room, self.now, job.done, self.store(room, job))
            elif job.wanted:
                try:
                    course = self.courses[room] = finish(job.work)
                    self.saves.pop(room, None)
                except MazeraceError as error:
                    course = error
                self.rooms.act(room, self.now, job.done, course)

    def store(self, room, job):
        self.kept.append(job.replay)
        return self.records.store(job) if self.records else SaveResult(to_bytes(job.replay))

    def wait(self, milliseconds):
        end = self.now + milliseconds
        for room, job in self.pars.copy():
            job.par.work(end // PAR_EVERY - self.now // PAR_EVERY)
            if job.par.is_settled:
                self.pars.remove((room, job))
                self.rooms.act(room, self.now, job.done)
        while self.alarms and min(self.alarms.values()) <= end:
            room = min(self.alarms, key=self.alarms.get)
            self.now = max(self.now, self.alarms.pop(room))
            self.rooms.act(room, self.now, room.tick)
            self.work()
        self.now = end
        if self.reminder <= end:
            self.reminder = NEVER
            self.rooms.delivery.send_overdue(end)
        self.rooms.sweep(end)
        self.work()

    def join(self, name, room=m.MAIN_ROOM, watch=False, **hello):
        person = Person(self, name, **hello)
        if room:
            person.do(m.Enter(room, watch))
        return person

    def start(self, *names, owner=False):
        """These people join, say ready, and sit out any countdown. The first may be the owner."""
        people = [self.join(name, owner=owner and name == names[0], identity=f"{name}'s") for name in names]
        for person in people:
            person.do(m.Ready())
        self.wait(-(people[0].last(m.Clock).elapsed or 0))
        return people


class Person:
    """One connection to the rooms, and all that it has been told."""

    def __init__(self, world, name, address="192.0.2.1", owner=False, **hello):
        self.endpoints = f"{address}:50000", "192.0.2.100:8765"
        proof = owner_proof(OWNER_KEY, *self.endpoints, world.now) if owner else ""
        hello = {"person": True, "owner_proof": proof} | hello
        self.world, self.name, self.address = world, name, address
        self.heard = []
        self.hints_asked = 0
        self.room = self.view = self.closed_by = None
        self._numbers = count(1)
        self._bot = None, None
        self.session = world.rooms.open_session(self, m.Hello(m.VERSION, name, **hello), world.now)

    def send(self, report):
        report = wire.decode_report(wire.encode(report))
        self.heard.append(report)
        if isinstance(report, m.RoomState | m.Outside):
            room = report if isinstance(report, m.RoomState) else None
            if not (room and self.room and room.code == self.room.code) or room.phase == "lobby":
                self.view = None
            self.room = room
        elif isinstance(report, m.Start):
            self.view = RaceView(report)
            self._numbers = count(max(next(self._numbers), report.last_move + 1))
        elif self.view:
            self.view.hear(report)

    def send_together(self, reports):
        for report in wire.decode_report.each(wire.encode_together(reports)):
            self.send(report)

    def refuse(self, refusal):
        self.closed_by = refusal

    def do(self, command):
        self.hints_asked += isinstance(command, m.AskHint)
        self.world.rooms.hear(self.session, wire.decode_command(wire.encode(command)), self.world.now)
        self.world.work()

    def move(self, direction, use=False, made=None):
        self.do(m.Move(next(self._numbers), int(direction), use, made))

    def fly(self, direction):
        self.do(m.Move(next(self._numbers), int(direction), fly=True))

    def walk(self, way, every=100):
        """`way` is letters such as "RRD", or the bytes of a hint."""
        for step in way:
            self.move(LETTERS.index(step) if isinstance(step, str) else step)
            self.world.wait(every)

    def escape(self):
        self.walk(self.way_out(), -(-1000 // self.view.rules.pace))

    def play(self, turns=1, every=0, bot=None):
        """Do what a good bot would, in any mode."""
        for _ in range(turns):
            if not (self.view and self.view.running):
                return
            if self._bot[0] is not self.view:
                self._bot = self.view, bot or Hard(0)
            action = self._bot[1].choose(self.view)
            if action is not Action.WAIT:
                self.move(action % 4, use=action >= Action.USE_UP)
            self.world.wait(every)

    def way_out(self, steps=None):
        return self.course.field.way(self.view.square, steps)

    def drop(self):
        self.world.rooms.drop(self.session, self.world.now)
        self.world.work()

    def resume(self):
        self.session = self.world.rooms.open_session(
            self, m.Hello(m.VERSION, self.name, token=self.session.token, person=True), self.world.now
        )
        self.world.work()

    def leave(self):
        self.world.rooms.close_session(self.session, self.world.now)
        self.world.work()

    def all(self, kind):
        return [report for report in self.heard if isinstance(report, kind)]

    def last(self, kind):
        return next(reversed(self.all(kind)), None)

    @property
    def course(self):
        """The truth, which a test may know and the person may not."""
        return self.world.courses[self.session.place[0]]

    @property
    def stored(self):
        """The race as it was last stored, and whether it was over."""
        return self.world.saves.get(self.session.place[0], (None, False))

    @property
    def at(self):
        return self.view.known.position(self.view.square)

    @property
    def names(self):
        return [seat.name for seat in self.room.seats]

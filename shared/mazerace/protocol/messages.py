"""Every message of the protocol, declared once for both sides. docs/protocol.md explains them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from mazerace.game.awards import Award
from mazerace.game.course import MazeSource, Origin, Seed
from mazerace.game.events import Mood
from mazerace.game.fixtures import Fixtures
from mazerace.game.match import Stage
from mazerace.game.packed_maze import MAX_EXITS, PackedMaze, Side, Square
from mazerace.game.racer import Entrant, Kind, Name, Outcome, Slot, Team
from mazerace.game.rules import MAX_RACERS, Count, Rules
from mazerace.game.task import Task
from mazerace.game.terms import Terms
from mazerace.game.things import ThingKind
from mazerace.protocol.map_patch import MapPatch
from mazerace.text import MAX_CHAT

VERSION = 2
DEFAULT_PORT = 8765
SERVICE = "_mazerace._tcp.local."
MAIN_ROOM = "MAIN"
INTERRUPTED = "interrupted"  # The code of a last refusal from a server whose host may start it again.
CLOSENESS = 8
MAX_SEATS = 128
MAX_ROWS = 100
MAX_AWARDS = 8

Text = Annotated[str, Meta(max_length=500)]
Moment = Annotated[int, Meta(ge=-(2**53), le=2**53)]  # On one side's own clock, which began at no particular time.
RacerIndex = Annotated[int, Meta(ge=0, lt=MAX_RACERS)]  # An index into the entrants of `Start`.
AnyRules = dict[str, Any]  # For lists, which must show games that this version cannot play too.
SeatKind = Literal["person", "program", "bot", "ghost"]
REMOTE_KINDS = ("person", "program")
Phase = Literal["lobby", "race", "results"]
Ending = Literal["", "finished", "gave up", "left", "idle", "did not finish"]  # Empty where it is not known.
Status = Literal["running", "away", "finished", "out"]


class Message(Struct, array_like=True, gc=False):
    """On the wire: a msgpack array of the tag and then the fields, in order. Any further fields are skipped."""


class Command(Message):
    """From a client."""


class Hello(Command, tag="hello"):
    version: int
    name: Text
    password: Text = ""
    token: Text = ""
    numbered: bool = False  # If the name is taken in a room, add a number to it.
    person: bool = False  # Someone is at the keys. Otherwise this is a program.
    identity: Text = ""  # A secret by which this server can know the player again.
    owner_proof: Text = ""
    group: Text = ""  # A secret shared by guests who could pass as each other.


class Enter(Command, tag="enter"):
    code: Text = MAIN_ROOM
    watch: bool = False


class Create(Command, tag="create"):
    rules: Rules
    access: Literal["listed", "unlisted", "alone"] = "listed"


class AskRooms(Command, tag="rooms?"):
    pass


class AskRecords(Command, tag="records?"):
    pass


class AskReplay(Command, tag="replay?"):
    pass


class SetRules(Command, tag="rules"):
    rules: Rules


class SetMaze(Command, tag="maze"):
    source: MazeSource


class Ready(Command, tag="ready"):
    ready: bool = True


class StartNow(Command, tag="now"):
    pass


class Remove(Command, tag="remove"):
    seat: Count


class Mute(Command, tag="mute"):
    seat: Count
    muted: bool = True


class Pause(Command, tag="pause"):
    paused: bool = True


class ShowMaze(Command, tag="show maze"):
    shown: bool = True


class Rename(Command, tag="rename"):
    name: Text


class RenameOther(Command, tag="rename other"):
    seat: Count
    name: Text


class LetIn(Command, tag="let in"):
    name: Text


class StopRound(Command, tag="stop round"):
    pass


class EndEvening(Command, tag="end evening"):
    pass


class ChooseTeam(Command, tag="team"):
    team: Team


class Vote(Command, tag="vote"):
    option: Count


class Move(Command, tag="move"):
    number: Count
    direction: Annotated[int, Meta(ge=0, le=3)]
    use: bool = False  # Stay, and use the item in hand facing that way.
    made: Count | None = None  # On the race's clock.
    fly: bool = False  # Once home, move the lantern that way.


class Ping(Command, tag="ping"):
    sent: Moment


class AskHint(Command, tag="hint?"):
    pass


class GiveUp(Command, tag="give up"):
    pass


class Say(Command, tag="say"):
    text: Annotated[str, Meta(max_length=MAX_CHAT)]


class Report(Message):
    """From the server."""


class Welcome(Report, tag="welcome"):
    token: Text
    heard: Count  # Commands taken on this token, not counting moves, pings and hellos.
    time: Moment | None = None  # None from a server that does not answer pings.


class Pong(Report, tag="pong"):
    sent: Moment
    time: Moment


class Refused(Report, tag="refused"):
    code: Text
    text: Text
    final: bool = False  # The connection is being closed, and coming back will not help.
    command: Text = ""  # The tag of the command that this answers, if it answers one.


class Outside(Report, tag="outside"):
    text: Text


class SeatInfo(Struct, frozen=True):
    seat: Count
    name: Name
    kind: SeatKind
    slot: Slot | None  # None for a watcher.
    ready: bool
    away: bool
    points: Count
    owner: bool = False
    team: Team | None = None
    muted: bool = False
    vote: Count | None = None
    evening: Count = 0  # Points in all the rounds of the room's evening.
    wins: Count = 0
    award: Award | None = None  # In the table of a match that is over.

    @property
    def is_remote(self) -> bool:
        """Whether it is taken over a connection, and not by one of the server's own bots or a ghost."""
        return self.kind in REMOTE_KINDS


class RoomState(Report, tag="room"):
    code: Text
    phase: Phase
    you: Count
    host: Count | None
    seats: Annotated[list[SeatInfo], Meta(max_length=MAX_SEATS)]
    rules: Rules
    origin: Origin
    size: tuple[Side, Side]
    round: Count
    alone: bool
    starts_in: Count | None
    paused: bool = False
    options: Annotated[list[AnyRules], Meta(max_length=4)] = []  # What the next round may be.
    awards: Annotated[list[Award], Meta(max_length=MAX_AWARDS)] = []  # The first few of those in `final`.
    final: Annotated[list[SeatInfo], Meta(max_length=MAX_SEATS)] = []  # The table of a match that is over, best first.
    stage: Stage | None = None
    host_starts: bool = False  # However many are ready, the race waits for the host.
    vote_note: Text = ""  # How the vote for this round was settled, if it was tied.
    asking: Text = ""  # For the owner: someone whom a removal keeps out, and who may be somebody else.

    def __post_init__(self) -> None:
        """A server from before there were stages leaves it out."""
        if self.stage:
            return
        if self.phase == "race":
            self.stage = "racing"
        elif self.round == 0:
            self.stage = "new"
        else:
            self.stage = "between" if self.round < self.rules.rounds else "over"

    @property
    def is_mid_match(self) -> bool:
        """Whether a match of several rounds has begun, and is not over."""
        return self.rules.rounds > 1 and self.stage in ("racing", "between")


class RoomInfo(Struct, frozen=True):
    code: Text
    host: Name
    racers: Count
    phase: Phase
    rules: AnyRules
    size: tuple[Side, Side]


class RoomList(Report, tag="rooms"):
    rooms: Annotated[list[RoomInfo], Meta(max_length=MAX_ROWS)]


class Chat(Report, tag="chat"):
    number: Count
    name: Name  # Empty for a word from the room itself.
    slot: Slot | None
    text: Text


class Notice(Report, tag="notice"):
    """A line for the room's feed, such as an arrival. It is numbered among the lines of chat."""

    number: Count
    text: Text


class Unsay(Report, tag="unsay"):
    """Of the lines of chat and the notices so far, only those with these numbers are still to be shown."""

    keep: list[Count]


class Renamed(Report, tag="renamed"):
    racer: RacerIndex
    name: Name


class Start(Report, tag="start"):
    """A race begins, or is joined, or is resumed: forget what was known of it."""

    race: Count  # Counts the races of one room.
    rows: Side
    cols: Side
    start: Square
    exits: Annotated[tuple[Square, ...], Meta(max_length=MAX_EXITS)]  # Empty where they are not everyone's to know.
    rules: Rules
    terms: Terms
    entrants: Annotated[list[Entrant], Meta(min_length=1, max_length=MAX_RACERS)]
    you: RacerIndex | None = None
    square: Square | None = None
    known: MapPatch | None = None
    last_move: Count = 0
    steps: Count = 0
    hints: Count = 0


class NoFog(Report, tag="no fog"):
    """The whole maze, for the map of a racer who has no fog."""

    maze: PackedMaze


class Clock(Report, tag="clock"):
    elapsed: Annotated[int, Meta(ge=-60_000, lt=2**31)] | None  # Negative in the countdown; None until the first move.
    deadline: Count | None
    reason: Text = ""  # Why there is a deadline, if the game itself has none.
    zero: Moment | None = None  # When the race's clock reads 0, by the server's.
    paused: bool = False


class Moved(Report, tag="moved"):
    number: Count
    square: Square
    steps: Count
    floors: list[Square]
    walls: list[Square]
    time: Count = 0
    due: Count = 0  # When the pace next allows this racer a move.


class Seen(Report, tag="seen"):
    """Squares learnt without moving: from a teammate, by a flare or a lantern, or because a wall has moved."""

    floors: list[Square]
    walls: list[Square]


class Unseen(Report, tag="unseen"):
    """Smoke has wiped these squares from the racer's map."""

    squares: list[Square]


class Built(Report, tag="fixtures"):
    """Fixtures that are new to the viewer, or have changed."""

    fixtures: Fixtures


class Lantern(Report, tag="lantern"):
    racer: RacerIndex
    square: Square


class Thing(Struct, frozen=True, array_like=True, gc=False):
    """An empty `kind` means that what was there has gone. One with `until` is a trace that `racer` left, and fades."""

    square: Square
    kind: ThingKind
    racer: RacerIndex | None = None
    until: Count | None = None


class Things(Report, tag="things"):
    things: list[Thing]


class Tasked(Report, tag="task"):
    task: Task
    sight: ThingKind
    item: ThingKind = ""
    uses: Count = 0


class News(Report, tag="news"):
    """A line of the feed. {name} in it stands for the name of `racer`. `mood` is how the viewer should take it."""

    text: Text
    racer: RacerIndex | None = None
    mood: Mood = "plain"


class Rival(Report, tag="rival"):
    racer: RacerIndex
    square: Square | None


class Hinted(Report, tag="hint"):
    square: Square
    way: bytes
    hints: Count
    maze: PackedMaze | None = None


class Standing(Struct, frozen=True, array_like=True):
    status: Status
    closeness: Annotated[int, Meta(ge=0, le=CLOSENESS)]
    place: Count | None = None
    time: Count | None = None
    note: Annotated[str, Meta(max_length=12)] = ""


class Standings(Report, tag="standings"):
    racers: Annotated[list[Standing], Meta(max_length=MAX_RACERS)]


class Finished(Report, tag="finished"):
    place: Count | None  # None where it is not known until the end.
    time: Count


class Opened(Report, tag="opened"):
    maze: PackedMaze


Ratio = Annotated[float, Meta(ge=0, le=1e9)]  # A time over par.
Trend = Annotated[list[Ratio], Meta(max_length=MAX_ROWS)]


class Form(Struct, frozen=True):
    """`runs` counts up to five. `trend` is the latest forms, oldest first."""

    runs: Count
    now: Ratio | None
    best: bool
    trend: Trend


class Verdict(Struct, frozen=True):
    """What the records made of a run. With no marks it ranks."""

    marks: Annotated[list[Text], Meta(max_length=16)]
    best: bool = False
    former_best: Count | None = None
    form: Form | None = None
    streak: Count = 0  # Days running on which the daily maze was finished.


class Result(Struct, frozen=True):
    outcome: Outcome
    points: Count
    trail: bytes
    verdict: Verdict | None
    note: Annotated[str, Meta(max_length=12)] = ""


class Results(Report, tag="results"):
    maze: PackedMaze
    way: bytes
    seed: Seed | None
    day: Text
    racers: Annotated[list[Result], Meta(max_length=MAX_RACERS)]
    record: Count | None
    things: list[Thing] = []
    par: Count | None = None


class ReplayFile(Report, tag="replay"):
    data: bytes


class PastRacer(Struct, frozen=True):
    name: Name
    kind: Kind
    place: Count | None
    time: Count | None
    steps: Count
    hints: Count
    marks: Annotated[list[Text], Meta(max_length=16)]
    score: Count | None = None
    points: Count | None = None
    team: Team | None = None
    total: Count | None = None  # Points in the whole of its match.
    ending: Ending = ""


class PastRace(Struct, frozen=True):
    id: Count
    played: Text
    board: Text
    rules: AnyRules
    seed: Seed | None
    racing: bool
    racers: Annotated[list[PastRacer], Meta(max_length=MAX_RACERS)]
    match: Count | None = None  # The id of its match's first race.
    round: Count | None = None
    par: Count | None = None


class PastMatch(Struct, frozen=True):
    """`points` are each name's total, best first."""

    id: Count
    played: Text
    rounds: Count
    points: Annotated[list[tuple[Name, Count]], Meta(max_length=MAX_SEATS)]


class Best(Struct, frozen=True):
    board: Text
    name: Name
    time: Count
    race: Count
    form: Ratio | None = None  # The best that this name has reached.
    trend: Trend = []


class RecordsPage(Report, tag="records"):
    history: Annotated[list[PastRace], Meta(max_length=MAX_ROWS)]
    bests: Annotated[list[Best], Meta(max_length=MAX_ROWS)]
    board: Text
    leaders: Annotated[list[Best], Meta(max_length=MAX_ROWS)]
    matches: Annotated[list[PastMatch], Meta(max_length=MAX_ROWS)] = []

"""The servers: how each is started, how a room is filled, and what its messages mean."""

import json
import shutil
import struct
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import msgpack
from websockets.frames import Opcode

from mazerace.game.course import MazeSource
from mazerace.game.pace import ALLOWANCE, Pace
from mazerace.protocol import messages as m
from mazerace.protocol import wire
from mazerace_server.rooms.round import COUNTDOWN
from tests.benchmarks.serving.crowd import Crowd, Failed, Line, framed
from tests.benchmarks.serving.walks import REACH, RULES, Heat

HERE = Path(__file__).parent
PONG = framed(b"", Opcode.PONG)


class Answer(NamedTuple):
    """To a racer's own move. An echo has only the number."""

    number: int
    square: int | None = None
    steps: int | None = None
    floors: list[int] | None = None
    walls: list[int] | None = None


class Sighting(NamedTuple):
    racer: int
    square: int


class Mazerace:
    name = "mazerace"
    plays = True
    countdown = COUNTDOWN / 1000
    drops_early_moves = False
    keep_alive = framed(wire.encode(m.Ping(sent=0)))  # The game asks the time, and is answered.
    keep_alive_every = 1  # seconds

    def __init__(self, folder: Path) -> None:
        program = Path(sys.executable).with_name("mazerace")
        self.command = [program, "serve", "--host", "127.0.0.1", "--port", "0"]
        self.environment = {"MAZERACE_HOME": str(folder / "home"), "MAZERACE_PASSWORD": ""}

    def fill_room(self, crowd: Crowd, heat: Heat) -> list[Line]:
        lines = [crowd.connect() for _ in heat.walks]
        for index, line in enumerate(lines):
            line.send(self.hello(f"racer {index}"))
        host, *guests = lines
        host.send(wire.encode(m.Create(heat.rules)))
        host.send(wire.encode(m.SetMaze(MazeSource(seed=heat.seed))))
        code = self._await(crowd, host, m.RoomState).code
        for line in guests:
            line.send(wire.encode(m.Enter(code)))
            self._await(crowd, line, m.RoomState)
        for line in lines:
            line.send(wire.encode(m.Ready()))
        self._await(crowd, host, m.Clock)
        return lines

    def hello(self, name: str) -> bytes:
        return wire.encode(m.Hello(m.VERSION, name, person=True))

    def move(self, number: int, direction: int) -> bytes:
        made = (number - 1) * Pace(RULES.pace).interval  # The earliest that the pace allows, so never in the future.
        return wire.encode(m.Move(number, direction, made=made))

    def read(self, payload: bytes) -> list[Answer | Sighting]:
        news = []
        for report in wire.decode_report.each(payload):
            match report:
                case m.Moved():
                    news.append(Answer(report.number, report.square, report.steps, report.floors, report.walls))
                case m.Rival(racer, square) if square is not None:
                    news.append(Sighting(racer, square))
                case m.Refused() | m.Outside():
                    raise Failed(f"a racer was told {report}")
        return news

    def _await(self, crowd: Crowd, line: Line, kind: type[m.Report]) -> m.Report:
        while True:
            crowd.wait_for(kind.__name__, lambda: line.heard)
            report, *_ = wire.decode_report.each(line.heard.pop(0)[1])
            if isinstance(report, m.Refused):
                raise Failed(report.text)
            if isinstance(report, kind):
                return report


class Colyseus:
    name = "colyseus"
    plays = True
    countdown = 0
    drops_early_moves = True
    keep_alive = PONG  # Its pings are not read during the race, so they are answered unasked, as often as they come.
    keep_alive_every = 3  # seconds
    at_once = False

    _PACKAGES = ("@colyseus/core@0.16", "@colyseus/ws-transport@0.16", "@colyseus/schema@3")
    _JOINED = b"\x0a"
    _MOVE = b"\x0d" + msgpack.packb("move")
    _MOVED = b"\x0d" + msgpack.packb("moved")
    _PATCH = b"\x0f"
    # For each racer that moved: a marker, the number of its object, the field, and the square.
    _CHANGE = struct.Struct("<xBxH")
    _FIRST_RACER = 2  # Objects are numbered as they are made, and the state and its map come first.

    def __init__(self, folder: Path) -> None:
        if not (shutil.which("node") and shutil.which("npm")):
            raise Failed("it needs Node 20 or later, and npm: install them, or leave it out with --only")
        # Without its peer dependencies, Colyseus comes without its metrics agent.
        flags = "--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"
        install = ["npm", "install", "--prefix", folder, *flags, *self._PACKAGES]
        is_installed = (folder / "node_modules").exists()
        if not is_installed and subprocess.run(install, stdout=subprocess.DEVNULL, timeout=120).returncode:
            raise Failed("npm could not install it")
        self.command = ["node", shutil.copy(HERE / "colyseus.mjs", folder)]
        self.environment = {"NODE_ENV": "production"}
        core = json.loads((folder / "node_modules/@colyseus/core/package.json").read_text())["version"]
        node = subprocess.check_output(["node", "--version"], text=True).strip().removeprefix("v")
        self.version = f"Colyseus {core} on Node {node}"

    def fill_room(self, crowd: Crowd, heat: Heat) -> list[Line]:
        maze = heat.maze
        options = {
            "rows": maze.rows,
            "cols": maze.cols,
            "walls": "".join(map(str, maze.walls)),
            "start": maze.square(maze.start),
            "reach": REACH,
            "interval": Pace(heat.rules.pace).interval,
            "allowance": ALLOWANCE,
            "racers": len(heat.walks),
            "atOnce": self.at_once,
        }
        room, host = self._join(crowd, "create/race", options)
        return [host, *(self._join(crowd, f"joinById/{room}", {})[1] for _ in heat.walks[1:])]

    def move(self, number: int, direction: int) -> bytes:
        return self._MOVE + msgpack.packb([number, direction])

    def read(self, payload: bytes) -> list[Answer | Sighting]:
        if payload.startswith(self._MOVED):
            return [Answer(*msgpack.unpackb(payload.removeprefix(self._MOVED)))]
        if payload.startswith(self._PATCH):
            changes = self._CHANGE.iter_unpack(payload.removeprefix(self._PATCH))
            return [Sighting(number - self._FIRST_RACER, square) for number, square in changes]
        raise Failed(f"a racer was told {payload!r}")

    def _join(self, crowd: Crowd, request: str, options: dict) -> tuple[str, Line]:
        with closing(HTTPConnection("127.0.0.1", crowd.port, timeout=10)) as http:
            http.request("POST", f"/matchmake/{request}", json.dumps(options))
            seat = json.load(http.getresponse())
        if "error" in seat:
            raise Failed(seat["error"])
        room = seat["room"]
        line = crowd.connect(f"/{room['processId']}/{room['roomId']}?sessionId={seat['sessionId']}")
        crowd.wait_for("a seat", lambda: line.heard)
        line.send(self._JOINED)
        return room["roomId"], line


class ColyseusAtOnce(Colyseus):
    """It sends its state after every move, and does not wait for the next patch."""

    name = "colyseus-at-once"
    at_once = True


class Echo:
    name = "echo"
    plays = False
    countdown = 0
    keep_alive_every = None  # It first pings after 20 s.

    def __init__(self, folder: Path) -> None:
        self.command = [sys.executable, HERE / "echo.py"]
        self.environment = {}

    def fill_room(self, crowd: Crowd, heat: Heat) -> list[Line]:
        return [crowd.connect() for _ in heat.walks]

    def move(self, number: int, direction: int) -> bytes:
        return wire.encode(m.Move(number, direction))

    def read(self, payload: bytes) -> list[Answer | Sighting]:
        return [Answer(wire.decode_command(payload).number)]


Contender = Mazerace | Colyseus | Echo

"""Time the real client in a pty: the first frame, keys, every other screen, and waiting."""

import argparse
import compileall
import json
import os
import re
import secrets
import sys
import tempfile
import time
from bisect import bisect_right
from itertools import groupby, pairwise
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil
import pyte

import mazerace
import mazerace_client
import mazerace_server
from mazerace.game.modes import MODES, changed
from mazerace.game.rules import MAX_RACERS, Rules
from mazerace.maze import OFFSETS
from tests.benchmarks import motion
from tests.benchmarks.serving.walks import plan_heat
from tests.benchmarks.stopwatch import PROMPT_TOOLKITS_FRAME_END, Stopwatch
from tests.benchmarks.tables import print_header, print_row
from tests.support.namespaces import NoNamespaces, two_machines
from tests.support.online import serve_command
from tests.support.terminal import ARROWS, DOWN, FRAME_END, LEFT, NOT_FOR_PYTE, RIGHT, Terminal

BOARD = "▄"
MOVED = re.compile(rb"\x1b\[1;[1-9]\dH")  # Something in the top line has changed, beyond the clock.
ANYTHING = re.compile(b"")
FULL_COLOUR = {"COLORTERM": "truecolor"}
SMALL, LARGE = (80, 24), (200, 50)


def arrows(size, seed):
    route = mazerace.solve(mazerace.generate(size, seed=seed))
    return [ARROWS[OFFSETS.index((b[0] - a[0], b[1] - a[1]))] for a, b in pairwise(route)]


def racing(window, size, *flags):
    seed = secrets.randbits(32)
    game = Stopwatch(
        "play", "--seed", seed, "--size", "{}x{}".format(*size), "--pace", 30, *flags, size=window, env=FULL_COLOUR
    )
    game.paint(BOARD, game.started)
    return game, arrows(size, seed)


def first_frame(runs):
    # A bare `import websockets` loads almost nothing, so the second yardstick is what a client really has to load.
    imports = ("prompt_toolkit, websockets, msgpack", "prompt_toolkit, websockets.asyncio.client, msgpack")
    times = {name: [] for name in ("play", *imports)}
    for _ in range(runs):
        with Stopwatch("play") as game:
            times["play"].append(game.paint(BOARD, game.started)[0])
        for modules in imports:
            with Stopwatch(
                "-c", f"import {modules}; print('done')", program=sys.executable, frame_end=ANYTHING
            ) as python:
                times[modules].append(python.paint("done", python.started)[0])
    ours = median(times["play"])
    print(
        f"| from starting | ms | `play` over this |\n| --- | --- | --- |\n| `play`, to its first frame | {ours:.0f} | |"
    )
    for modules in imports:
        print(f"| `import {modules}` | {median(times[modules]):.0f} | {ours / median(times[modules]):.2f} |")
    print()


def keys(moves):
    print("| key to paint | window | p50 ms | p99 ms | bytes, p50 |\n| --- | --- | --- | --- | --- |")
    cases = {"19x37": ((19, 37), ()), "501x501": ((501, 501), ()), "19x37, 16 racers": ((19, 37), ("--bots", 15))}
    cases["501x501, no fog"] = (501, 501), ("--fog", "off")
    for window in (SMALL, LARGE):
        for name, (size, flags) in cases.items():
            game, way = racing(window, size, *flags)
            with game:
                game.rest(3.5 if "--bots" in flags else 0.1)
                times, sizes = zip(*(game.key(key, MOVED) for key in way[:-1][:moves]), strict=True)
            slow = quantiles(times, n=100, method="inclusive")[-1]
            print(f"| {name} | {window[0]}x{window[1]} | {median(times):.2f} | {slow:.1f} | {median(sizes):.0f} |")


def fragments(screen):
    """What an emulated screen shows, as prompt_toolkit's formatted text."""

    def style(cell):
        colours = {"fg": cell.fg, "bg": cell.bg}
        return " ".join(f"{part}:#{colour}" for part, colour in colours.items() if re.fullmatch("[0-9a-f]{6}", colour))

    lines = ([screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines))
    runs = ([(look, "".join(c.data for c in run)) for look, run in groupby(line, style)] for line in lines)
    return [fragment for line in runs for fragment in (*line, ("", "\n"))][:-1]


def crowded_race(mode, window, moves):
    """The time of each move among 47 bots, every frame from the first move on, and which of them showed the moves."""
    heat = plan_heat(Random(), changed(Rules(), mode=mode), 1, 0, moves)
    flags = "--mode", mode, "--seed", heat.seed, "--pace", 30, "--bots", MAX_RACERS - 1
    times, painted = [], []
    with Stopwatch("play", *flags, size=window, env=FULL_COLOUR) as game:
        game.paint(BOARD, game.started)
        game.rest(4)
        first = len(game.written)
        for direction in heat.walks[0].directions:
            times.append(game.key(ARROWS[direction], MOVED, after=0.1)[0])
            painted.append(game.painted_to)
    ends = [frame.end() for frame in FRAME_END.finditer(game.written)]
    ends = ends[bisect_right(ends, first) - 1 :]
    stream, frames = pyte.ByteStream(screen := pyte.Screen(*window)), []
    for start, end in pairwise([0, *ends]):
        stream.feed(NOT_FOR_PYTE.sub(b"", game.written[start:end]))
        frames.append(fragments(screen))
    return times, frames, [ends.index(end) for end in painted]


def text_control(frames, window):
    """The time of each frame. The yardstick is handed them ready made, with no game to run."""
    file, script = Path(os.environ["MAZERACE_HOME"], "frames.json"), Path(__file__).with_name("text_control.py")
    file.write_text(json.dumps(frames))
    with Stopwatch(script, file, program=sys.executable, size=window, frame_end=PROMPT_TOOLKITS_FRAME_END) as peer:
        first = peer.paint(BOARD, peer.started)[0]
        return [first, *(peer.key("n", ANYTHING)[0] for _ in frames[1:])]


def crowds(modes, moves):
    print_header(f"key to paint, {MAX_RACERS} racers", "window", "p50 ms", "FormattedTextControl", "ratio")
    for mode in modes:
        for window in (SMALL, LARGE):
            times, frames, of_moves = crowded_race(mode, window, moves)
            yardstick = text_control(frames, window)
            ours, theirs = median(times), median(yardstick[number] for number in of_moves)
            print_row(mode, "{}x{}".format(*window), ours, theirs, ours / theirs)


def tour(window, size):
    """One key on each other screen."""
    game, way = racing(window, size)
    with game:
        times = {"hint": game.key("t", "8;5;226"), "help": game.key("?", "Help")}
        game.key(" ", "move")
        times["map"] = game.key("m", "oom")
        game.send("m")
        times["a move"] = median(game.key(key, MOVED)[0] for key in way[:40]), None
        game.key("x", "Give")
        times["results"] = game.key("y", "Results")
        times["records"] = game.key("b", "Leaderboard", after=0.9)
        game.key("q", "ghost")
        times["replay"] = game.key("r", "peed")
        game.send(" ", "\t", LEFT)
        times["replay seek"] = game.key(RIGHT, ANYTHING, after=0.2)
    file = Path(os.environ["MAZERACE_HOME"], "maze.txt")
    mazerace.save(mazerace.generate(size), file)
    with Stopwatch("edit", file, size=window) as editor:
        editor.paint("steps", editor.started)
        editor.send(RIGHT, DOWN)
        times["editor: draw"] = editor.key(" ", "unsaved", after=0.2)
    with serve_command() as server, Stopwatch("join", server.url, "--name", "Mei", size=window) as friend:
        friend.paint("Racers", friend.started)
        times["lobby: add a bot"] = friend.key("+", "Pipbot")
        times["rules"] = friend.key("e", "Loops")
    with Stopwatch(size=window) as menu:
        menu.paint("quit", menu.started)
        times["menu"] = menu.key(DOWN, "►")
    return {name: milliseconds for name, (milliseconds, _) in times.items()}


def screens(runs):
    small, large = ([tour(*case) for _ in range(runs)] for case in ((SMALL, (19, 37)), (LARGE, (501, 501))))
    print_header("key to paint, ms", "80x24, 19x37", "200x50, 501x501")
    for name in small[0]:
        print_row(name, *(median(times[name] for times in tours) for tours in (small, large)))


def waiting(seconds):
    with serve_command() as server, Stopwatch("join", server.url, "--name", "Mei") as lobby, Stopwatch("play") as alone:
        lobby.rest(1)
        alone.rest(0.1)
        waiters = {"a server": server, "a client in the lobby": lobby.process, "a solo game": alone.process}
        before = {name: sum(psutil.Process(process.pid).cpu_times()[:2]) for name, process in waiters.items()}
        lobby.rest(seconds)
        used = {
            name: sum(psutil.Process(process.pid).cpu_times()[:2]) - before[name] for name, process in waiters.items()
        }
    print("\nWaiting, % of a core:", ", ".join(f"{name} {100 * cpu / seconds:.2f}" for name, cpu in used.items()) + ".")


def discovery(runs):
    times = []
    try:
        with two_machines() as (host, friend), Terminal(*host, "serve", program="ip") as server:
            server.wait_for("Friends type")
            for _ in range(runs):
                time.sleep(1.5)
                with Stopwatch(*friend, "join", "--name", "Mei", program="ip") as finder:
                    times.append(finder.paint("player", finder.started)[0])
        print(f"\nFrom typing `join` to a game in the list: {median(times):.0f} ms, and {max(times):.0f} ms at worst.")
    except NoNamespaces as reason:
        print(f"\nDiscovery was not timed: {reason}.")


TABLES = {
    "start": lambda quick: first_frame(5 if quick else 21),
    "keys": lambda quick: keys(30 if quick else 200),
    "crowds": lambda quick: crowds(["race"] if quick else MODES, 10 if quick else 40),
    "motion": lambda quick: motion.table(3 if quick else 10),
    "screens": lambda quick: screens(1 if quick else 3),
    "waiting": lambda quick: waiting(2 if quick else 20),
    "discovery": lambda quick: discovery(1 if quick else 7),
}


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args(argv)
    for package in (mazerace, mazerace_client, mazerace_server):
        compileall.compile_dir(package.__path__[0], quiet=1)  # As an install does, and as the libraries already are.
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        for name in options.tables:
            TABLES[name](options.quick)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

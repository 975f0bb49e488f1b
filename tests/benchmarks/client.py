"""Time the real client in a pty: the first frame, keys, every other screen, and waiting."""

import argparse
import compileall
import os
import secrets
import sys
import tempfile
import time
from itertools import pairwise
from statistics import median, quantiles

import psutil

import mazerace
import mazerace_client
import mazerace_server
from mazerace.maze import OFFSETS
from tests.benchmarks.stopwatch import Stopwatch
from tests.support.namespaces import NoNamespaces, two_machines
from tests.support.online import serve_command
from tests.support.terminal import ARROWS, DOWN, LEFT, RIGHT, Terminal

YOU = "●"
SMALL, LARGE = (80, 24), (200, 50)


def arrows(size, seed):
    route = mazerace.solve(mazerace.generate(size, seed=seed))
    return [ARROWS[OFFSETS.index((b[0] - a[0], b[1] - a[1]))] for a, b in pairwise(route)]


def racing(window, size, *flags):
    seed = secrets.randbits(32)
    game = Stopwatch("play", "--seed", seed, "--size", "{}x{}".format(*size), "--pace", 30, *flags, size=window)
    game.paint(YOU, game.started)
    return game, arrows(size, seed)


def first_frame(runs):
    # A bare `import websockets` loads almost nothing, so the second yardstick is what a client really has to load.
    imports = ("prompt_toolkit, websockets, msgpack", "prompt_toolkit, websockets.asyncio.client, msgpack")
    times = {name: [] for name in ("play", *imports)}
    for _ in range(runs):
        with Stopwatch("play") as game:
            times["play"].append(game.paint(YOU, game.started)[0])
        for modules in imports:
            with Stopwatch("-c", f"import {modules}; print('done')", program=sys.executable) as python:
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
                times, sizes = zip(*(game.key(key, YOU) for key in way[:-1][:moves]), strict=True)
            slow = quantiles(times, n=100, method="inclusive")[-1]
            print(f"| {name} | {window[0]}x{window[1]} | {median(times):.2f} | {slow:.1f} | {median(sizes):.0f} |")


def tour(window, size):
    """One key on each other screen."""
    game, way = racing(window, size)
    with game:
        times = {"hint": game.key("t", "*"), "help": game.key("?", "Help")}
        game.key(" ", "move")
        times["map"] = game.key("m", "▀")
        game.key("m", YOU)
        for key in way[:40]:
            game.key(key, YOU)
        game.key("x", "Give")
        times["results"] = game.key("y", "Results")
        times["records"] = game.key("b", "Leaderboard", after=0.9)
        game.key("q", "ghost")
        times["replay"] = game.key("r", "peed")
        game.send(" ", "\t", LEFT)
        times["replay seek"] = game.key(RIGHT, YOU, after=0.2)
    with serve_command() as server, Stopwatch("join", server.url, size=window) as friend:
        friend.paint("Racers", friend.started)
        times["lobby: add a bot"] = friend.key("+", "Bot")
        times["rules"] = friend.key("e", "Loops")
    with Stopwatch(size=window) as menu:
        menu.paint("Quit", menu.started)
        times["menu"] = menu.key(DOWN, "▸")
    return {name: milliseconds for name, (milliseconds, _) in times.items()}


def screens():
    tours = {"80x24, 19x37": tour(SMALL, (19, 37)), "200x50, 501x501": tour(LARGE, (501, 501))}
    print(f"\n| key to paint, ms | {' | '.join(tours)} |\n| --- | --- | --- |")
    for name in next(iter(tours.values())):
        print(f"| {name} | {' | '.join(f'{times[name]:.1f}' for times in tours.values())} |")


def waiting(seconds):
    with serve_command() as server, Stopwatch("join", server.url) as lobby, Stopwatch("play") as alone:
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
                with Stopwatch(*friend, "join", program="ip") as finder:
                    times.append(finder.paint("player", finder.started)[0])
        print(f"\nFrom typing `join` to a game in the list: {median(times):.0f} ms, and {max(times):.0f} ms at worst.")
    except NoNamespaces as reason:
        print(f"\nDiscovery was not timed: {reason}.")


def main(argv):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args(argv).quick
    for package in (mazerace, mazerace_client, mazerace_server):
        compileall.compile_dir(package.__path__[0], quiet=1)  # As an install does, and as the libraries already are.
    with tempfile.TemporaryDirectory() as os.environ["MAZERACE_HOME"]:
        first_frame(5 if quick else 21)
        keys(30 if quick else 200)
        screens()
        waiting(2 if quick else 20)
        discovery(1 if quick else 7)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""Which times rank, and beside which others."""

import msgspec

from mazerace.game.modes import MODES
from mazerace.game.rules import DEFAULT, SHAPE, Rules, in_full
from mazerace.replays.replay import Replay

# A run with only these marks counts towards form, as the worst. Otherwise they would be a free way to start again.
OWN_DOING = {"hints", "watched", "paused"}


def board(rules: Rules, day: str = "", custom: tuple[int, int] | None = None) -> str:
    """The name of a set of rules. Times rank beside each other only under the same one."""
    if day:
        return f"daily {day}"
    maze = (
        "{}x{} custom".format(*custom)
        if custom
        else "{}x{} {}, loops {:g}".format(*rules.size, rules.style, rules.loops)
    )
    extras = {
        f"{rules.mode}, ": rules.mode != DEFAULT.mode,
        "random ends, ": rules.ends == "random",
        "items, ": rules.items,
        f"{rules.twist}, ": rules.twist != DEFAULT.twist,
    }
    game = "".join(words for words, applies in extras.items() if applies)
    return f"{game}{maze}, fog {rules.fog}{'' if rules.memory else ', no memory'}, pace {rules.pace}"


def board_of(replay: Replay, level: str = "") -> str:
    if level:
        return f"tour: {level}"
    return board(replay.rules, replay.day, (replay.maze.rows, replay.maze.cols) if replay.origin == "custom" else None)


def rules_as_json(replay: Replay) -> str:
    """A maze file has a size of its own, and was made in no style."""
    rules = in_full(replay.rules)
    if replay.origin == "custom":
        rules |= dict.fromkeys(SHAPE) | {"size": (replay.maze.rows, replay.maze.cols)}
    return msgspec.json.encode(rules).decode()


def marks(replay: Replay, racer: int, watched: bool, paused: bool, earlier_racers: set[str]) -> list[str]:
    """Why a run does not rank. It does only if a person ran it alone, and nobody could have shown them the maze."""
    who = replay.entrants[racer]
    reasons = {
        who.kind: who.kind != "person",
        "chosen seed": replay.origin == "seed",
        "custom maze": replay.origin == "custom",
        "played before": who.name in earlier_racers,
        "raced by others": bool(earlier_racers) and who.name not in earlier_racers,
        "not alone": len(replay.entrants) > 1,
        "not won on time": not MODES[replay.rules.mode].is_timed,
        "watched": watched,
        "paused": paused,
        "hints": replay.outcomes[racer].hints > 0,
    }
    return [mark for mark, applies in reasons.items() if applies]

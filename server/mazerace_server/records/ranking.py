"""Which times rank, and beside which others."""

from mazerace.game.rules import Rules
from mazerace.replays.replay import Replay


def board(rules: Rules, day: str = "", custom: tuple[int, int] | None = None) -> str:
    """The name of a set of rules. Times rank beside each other only under the same one."""
    if day:
        return f"daily {day}"
    maze = (
        "{}x{} custom".format(*custom)
        if custom
        else "{}x{} {}, loops {:g}".format(*rules.size, rules.style, rules.loops)
    )
    return f"{maze}, fog {rules.fog}{'' if rules.memory else ', no memory'}, pace {rules.pace}"


def board_of(replay: Replay) -> str:
    return board(replay.rules, replay.day, (replay.maze.rows, replay.maze.cols) if replay.origin == "custom" else None)


def marks(replay: Replay, racer: int, watched: bool, earlier_racers: set[str]) -> list[str]:
    """Why a run does not rank. It does only if a person ran it alone, and nobody could have shown them the maze."""
    who = replay.entrants[racer]
    reasons = {
        who.kind: who.kind != "person",
        "chosen seed": replay.origin == "seed",
        "custom maze": replay.origin == "custom",
        "played before": who.name in earlier_racers,
        "raced by others": bool(earlier_racers) and who.name not in earlier_racers,
        "not alone": len(replay.entrants) > 1,
        "watched": watched,
        "hints": replay.outcomes[racer].hints > 0,
    }
    return [mark for mark, applies in reasons.items() if applies]

"""Times, places and rules, as screens and commands say them."""

from contextlib import suppress
from datetime import datetime

from mazerace.game.course import Origin
from mazerace.game.rules import DEFAULT, are_new_rules
from mazerace.protocol.messages import AnyRules, Result

FOG = {
    "easy": "you see 5x5 squares",
    "medium": "you see 3x3 squares",
    "hard": "you find walls by bumps",
    "torch": "you see along corridors",
    "off": "you see the whole maze",
}
ORIGINS: dict[Origin, str] = {
    "fresh": "a fresh maze",
    "seed": "known maze (chosen seed)",
    "custom": "known maze (from a file)",
    "daily": "known maze (the daily)",
}


def clock(milliseconds: int, digits: int = 1) -> str:
    minutes, rest = divmod(max(milliseconds, 0), 60_000)
    return f"{minutes}:{rest // 1000:02}" + (f".{rest % 1000:03}"[: digits + 1] if digits else "")


def local_time(played: str) -> str:
    with suppress(ValueError, OverflowError, OSError):
        return f"{datetime.fromisoformat(played).astimezone():%Y-%m-%d %H:%M}"
    return played


def team_name(team: int | None) -> str:
    return "" if team is None else "ABCD"[team]


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def short(name: str) -> str:
    return name if len(name) <= 12 else f"{name[:11]}…"


def rule_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "{}x{}".format(*value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def summary(rules: AnyRules, size: tuple[int, int]) -> str:
    if are_new_rules(rules):
        return "needs a newer Mazerace"
    rounds = rules.get("rounds", DEFAULT.rounds)
    return f"{rule_value(size)}, fog {rules.get('fog', DEFAULT.fog)}" + (f", {rounds} rounds" if rounds > 1 else "")


def daily_line(day: str, result: Result, shortest: int) -> str:
    """A line to paste to friends. A share, not a count of steps, so it does not say how long the way is."""
    outcome = result.outcome
    attempt = "practice" if result.verdict and "played before" in result.verdict.marks else "first try"
    if outcome.time is None:
        return f"Mazerace daily {day}: lost in the fog ({attempt})"
    return f"Mazerace daily {day}: {clock(outcome.time)}, {100 * shortest // max(outcome.steps, 1)}% direct ({attempt})"

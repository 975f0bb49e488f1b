"""Times, places and rules, as screens and commands say them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from mazerace.game.course import Origin
from mazerace.game.medals import Targets
from mazerace.game.racer import Outcome
from mazerace.game.rules import DEFAULT, are_new_rules, in_full
from mazerace.protocol.messages import AnyRules, Result, Results
from mazerace.protocol.race_view import RaceView
from mazerace.text import set_apart

_BARS = "▁▂▃▅▆▇"

FOG = {
    "easy": "you see 5x5 squares",
    "medium": "you see 3x3 squares",
    "hard": "you find walls by bumps",
    "torch": "you see along corridors",
    "off": "you see the whole maze",
}
_FOG_NAMES = {"medium": " in medium fog", "hard": " in the dark", "torch": " by torchlight", "off": " with no fog"}
_TWIST_NAMES = {"shifting": "shifting walls"}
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


def some_names(names: Sequence[str]) -> str:
    return f"{len(names)} racers" if len(names) > 3 else ", ".join(map(set_apart, names))


def rule_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return "{}x{}".format(*value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def summary(rules: AnyRules, size: tuple[int, int]) -> str:
    if are_new_rules(rules):
        return "needs a newer Mazerace"
    rules = in_full(DEFAULT) | rules
    game = "party" if rules["party"] else f"{rule_value(size)}, fog {rules['fog']}"
    chosen = [rules[name] for name in ("mode", "twist") if rules[name] != getattr(DEFAULT, name)]
    return ", ".join([*chosen, game]) + (f", {rules['rounds']} rounds" if rules["rounds"] > 1 else "")


def game_name(rules: AnyRules) -> str:
    """Such as "Keys with portals and items, by torchlight". What matters most comes first, in case it is cut short."""
    rules = in_full(DEFAULT) | rules
    fog = _FOG_NAMES.get(str(rules["fog"]), "")
    twist = "" if rules["twist"] == DEFAULT.twist else _TWIST_NAMES.get(str(rules["twist"]), str(rules["twist"]))
    extras = " and ".join(filter(None, [twist, "items" if rules["items"] is True else ""]))
    mode = str(rules["mode"]).capitalize()
    if not extras:
        return mode + fog
    return f"{mode} with {extras},{fog}" if fog else f"{mode} with {extras}"


def places(points: Sequence[int]) -> list[int]:
    """Equals share one."""
    return [1 + sum(other > own for other in points) for own in points]


def final_scores(points: Mapping[str, int], race: RaceView | None) -> list[str]:
    """Lines to leave on the terminal if the server stops now: a match's `points`, or else how the race stands."""
    if any(points.values()):
        ranked = zip(places(list(points.values())), points, strict=True)
        rows = sorted((rank, name, counted(points[name], "point")) for rank, name in ranked)
    elif race and race.results:
        outcomes = [result.outcome for result in race.results.racers]
        rows = sorted((o.place, who.name, outcome_text(o)) for who, o in zip(race.entrants, outcomes, strict=True))
    else:
        standings = zip(race.entrants, race.standings, strict=True) if race else ()
        rows = sorted((s.place or 1, who.name, clock(s.time, 2)) for who, s in standings if s.time is not None)
    return ["Final scores:", *(f"{rank:>3}. {set_apart(name)}: {text}" for rank, name, text in rows)] if rows else []


def outcome_text(outcome: Outcome) -> str:
    if outcome.score is not None:
        return f"score {outcome.score}"
    return "did not finish" if outcome.time is None else clock(outcome.time, 2)


def measured(value: int, by_score: bool, digits: int = 2) -> str:
    return counted(value, "coin") if by_score else clock(value, digits)


def medal_text(targets: Targets, value: int | None) -> str:
    medal = (targets.medal(value) or "no medal").capitalize()
    if not (missed := targets.next_medal(value)):
        return f"{medal}{'.' if value is None else '!'}"
    better, gap = missed
    return f"{medal}, {counted(gap, 'coin') if targets.by_score else f'{-(-gap // 100) / 10} s'} from {better}."


def chart(forms: Sequence[float]) -> str:
    """A bar for each form, oldest first. The better the form, the taller."""
    best, worst = min(forms, default=0), max(forms, default=0)
    heights = ((worst - form) / (worst - best) if worst > best else 0.5 for form in forms)
    return "".join(_BARS[round(height * (len(_BARS) - 1))] for height in heights)


def daily_line(results: Results, own: Result) -> str:
    """A line to paste to friends. A share, not a count of steps, so it does not say how long the way is."""
    outcome, verdict, heading = own.outcome, own.verdict, f"Mazerace daily {results.day}"
    notes = "practice" if verdict and "played before" in verdict.marks else "first try"
    if verdict and "paused" in verdict.marks:
        notes += ", paused"
    if outcome.time is None:
        return f"{heading}: lost in the fog ({notes})"
    medal = Targets.from_par(results.par).medal(outcome.time) if results.par else None
    direct = 100 * len(results.way) // max(outcome.steps, 1)
    extras = [medal, verdict and verdict.streak > 1 and f"{verdict.streak}-day streak"]
    return f"{heading}: {clock(outcome.time)}, {direct}% direct ({notes})" + "".join(f", {e}" for e in extras if e)

"""What the screen says of handicaps. Nobody is called slow."""

from mazerace.protocol.race_view import RaceView
from mazerace_client.wording import counted, short

_MOST_NAMED = 4


def own_handicap(view: RaceView) -> str:
    """Empty for a watcher, and for a racer who is neither helped nor held back."""
    own, last_off = view.handicap, max((handicap.wait for handicap in view.terms.handicaps), default=0)
    if view.you is None:
        return ""
    if own.wait:
        return f"You have been quick, so you set off after {_seconds(own.wait)}. Catch them up!"
    if last_off:
        return f"You set off first, with a head start of up to {_seconds(last_off)}."
    if own.bonus:
        return f"Your coins are worth {own.bonus}% more this round."
    if own.sooner:
        return f"The exits open {_seconds(own.sooner)} early for you."
    if own.longer:
        return f"You have {_seconds(own.longer)} more to hunt them."
    return ""


def all_handicaps(view: RaceView) -> str:
    """The largest few, for everyone to see."""
    handicaps = view.terms.handicaps
    last_off = max((handicap.wait for handicap in handicaps), default=0)
    if any(handicap.bonus for handicap in handicaps):
        heading, amounts, unit = "Bonuses", [handicap.bonus for handicap in handicaps], "%"
    else:
        times = [last_off - handicap.wait + handicap.sooner + handicap.longer for handicap in handicaps]
        heading, amounts, unit = "Head starts", [time // 1000 for time in times], " s"
    helped = sorted(zip(view.entrants, amounts, strict=False), key=lambda pair: -pair[1])
    named = [f"{short(who.name)} {amount}{unit}" for who, amount in helped if amount]
    more = f" and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
    return f"{heading}: {', '.join(named[:_MOST_NAMED])}{more}" if named else ""


def _seconds(milliseconds: int) -> str:
    return counted(milliseconds // 1000, "second")

"""Tell a keyboard's repeats from a player's presses. Times are passed in, in milliseconds."""

from typing import NamedTuple

from mazerace.clock import NEVER

_ARROWS = ("up", "down", "left", "right")
# Keyboards wait a while before they repeat, and then repeat faster than anyone taps.
_FIRST_GAP = range(180, 1100)
_QUICK_GAP = range(10, 100)
_LONGEST_GAP = 250  # Between repeats that a network has bunched up.
_GAPS_TO_BE_SURE = 3


class Stroke(NamedTuple):
    """A key that `is_down` will have its release reported."""

    key: str
    is_repeat: bool = False
    is_down: bool = False


class HeldKeys:
    """A terminal may report the release of arrows and not of letters, so each kind has to be shown to come up."""

    def __init__(self) -> None:
        self._kinds_released: set[str] = set()
        self._down: dict[str, str] = {}  # The name that each key was pressed under, by the key without its modifiers.
        self._latest: str | None = None
        self._latest_at = -NEVER
        self._gaps = 0  # How many in a row were as a held key's are.

    @property
    def hears_releases(self) -> bool:
        return bool(self._kinds_released)

    def expect_releases(self) -> None:
        self._kinds_released.add(_kind("up"))

    def press(self, key: str, now: int) -> Stroke:
        is_same, gap = key == self._latest, now - self._latest_at
        self._latest, self._latest_at, self._down[_bare(key)] = key, now, key
        if _kind(_bare(key)) in self._kinds_released:
            return Stroke(key, is_repeat=is_same and gap < _FIRST_GAP.stop, is_down=True)
        if not is_same:
            self._gaps = 0
        elif self._gaps >= _GAPS_TO_BE_SURE and gap < _LONGEST_GAP:
            pass
        elif self._gaps and gap in _QUICK_GAP:
            self._gaps += 1
        else:
            self._gaps = 1 if gap in _FIRST_GAP else 0
        return Stroke(key, is_repeat=self._gaps >= _GAPS_TO_BE_SURE)

    def release(self, key: str) -> str | None:
        """Returns the name that it was pressed under, which Shift may have changed since."""
        if pressed := self._down.pop(_bare(key), None):
            self._kinds_released.add(_kind(_bare(key)))
        if pressed == self._latest:
            self._latest = None
        return pressed

    def forget(self) -> None:
        """Whatever comes up from now on, it will not be heard."""
        self._down.clear()
        self._latest = None


def _bare(key: str) -> str:
    return key.lower() if len(key) == 1 else key.rpartition("-")[2]


def _kind(bare_key: str) -> str:
    if bare_key in _ARROWS:
        return "arrows"
    return "letters" if len(bare_key) == 1 and bare_key.isascii() and bare_key.isalpha() else bare_key

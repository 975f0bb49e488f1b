"""Which keys do what. Players can rebind any action in their settings."""

import unicodedata
from collections.abc import Mapping, Sequence

from prompt_toolkit.keys import KEY_ALIASES, Keys

from mazerace.errors import BadInput

RACE_KEYS: dict[str, Sequence[str]] = {
    "up": ("up", "w", "k", "8"),
    "down": ("down", "s", "j", "2"),
    "right": ("right", "d", "l", "6"),
    "left": ("left", "a", "h", "4"),
    "run_up": ("s-up", "W", "K"),
    "run_down": ("s-down", "S", "J"),
    "run_right": ("s-right", "D", "L"),
    "run_left": ("s-left", "A", "H"),
    "always_run": ("space",),
    "hint": ("t",),
    "item": ("e", "enter", "f4"),
    "map": ("m",),
    "zoom": ("z", "f3"),
    "pan_up": ("c-up", "pageup"),
    "pan_down": ("c-down", "pagedown"),
    "pan_right": ("c-right", "end"),
    "pan_left": ("c-left", "home"),
    "give_up": ("x",),
    "pause_race": ("p", "f9"),
    "retry": ("r", "backspace"),
    "chat": ("c",),
    "help": ("?",),
    "leave": ("q", "escape"),
}
OTHER_KEYS: dict[str, Sequence[str]] = {
    "accept": ("enter",),
    "next": ("tab",),
    "pause": ("space",),
    "rules": ("e",),
    "own_maze": ("f",),
    "add_bot": ("+", "="),
    "remove": ("x", "-"),
    "start_now": ("n",),
    "lobby": ("i",),
    "rooms": ("o",),
    "alone": ("p",),
    "records": ("b",),
    "replay": ("r",),
    "move_back": (",", "f4"),
    "move_on": (".", "f5"),
    "ghost": ("g",),
    "save": ("v",),
    "rename": ("r", "f2"),
    "mute": ("m", "f6"),
    "show_maze": ("v", "f7"),
    "draw": ("t", "f8"),
    "watch": ("v", "f11"),
    "stop_round": ("!", "f10"),
    "let_in": ("y", "f12"),
    "copy": ("y", "c-y"),
    "challenge": ("u", "c-u"),
}
EDITOR_KEYS: dict[str, Sequence[str]] = {
    "flip": ("space", "x"),
    "put_start": ("o", "f2"),
    "put_exit": ("f", "f3"),
    "add_exit": ("+", "="),
    "undo": ("u", "backspace"),
    "redo": ("y", "c-y"),
    "generate": ("g", "f6"),
    "resize": ("r", "f7"),
    "open": ("i", "c-o"),
    "try": ("t", "f5"),
}
_MOVES = ("up", "down", "right", "left")
# Any other action may lose its keys, or settings that were stored before it existed would stop the game.
_NEEDED = (*_MOVES, "hint", "item", "accept", "help", "leave")
# Within each of these, no key can do two things.
_SHARING_A_SCREEN = (
    {*RACE_KEYS},
    {*OTHER_KEYS, *_MOVES, "map", "zoom", "chat", "help", "leave"},
    {*EDITOR_KEYS, *_MOVES, "help", "leave"},
)

_WHILE_TYPING = {"accept": ("enter",), "leave": ("escape",)}

_FRIENDLY = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
_SHOWN = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}


def key_name(key: str) -> str:
    """Our name for a key that prompt_toolkit reports."""
    name = key.value if isinstance(key, Keys) else key
    return _FRIENDLY.get(name, name)


def is_text(key: str) -> bool:
    return len(key) == 1 or key == "space"


def is_of_another_layout(key: str) -> bool:
    """A letter that shows that the keyboard is not typing Latin: Cyrillic, say, or Korean, or full-width."""
    return len(key) == 1 and key.isalpha() and not unicodedata.name(key, "").startswith("LATIN")


class Keymap:
    """Raises BadInput, naming the place in the settings, if `rebound` makes no sense."""

    def __init__(self, rebound: Mapping[str, object] | None = None) -> None:
        chosen = {action: _checked(action, keys) for action, keys in (rebound or {}).items()}
        self.keys: dict[str, Sequence[str]] = {**RACE_KEYS, **OTHER_KEYS, **EDITOR_KEYS, **chosen}
        self._rebound = {key for keys in chosen.values() for key in keys}
        for together in _SHARING_A_SCREEN:
            taken: dict[str, str] = {}
            for action in sorted(together & chosen.keys()):
                for key in chosen[action]:
                    if taken.setdefault(key, action) != action:
                        raise BadInput(f"{key!r} is given to both keys.{taken[key]} and keys.{action}")
            for action in together - chosen.keys():
                self.keys[action] = [key for key in self.keys[action] if key not in taken]
        for action in _NEEDED:
            if not self.keys[action]:
                raise BadInput(f"keys.{action} is left with no key, so give it one")

    def is_rebound(self, key: str) -> bool:
        return key in self._rebound

    def action_for(self, key: str, actions: Sequence[str]) -> str | None:
        """Caps Lock may be on, so a capital that has no meaning of its own stands for its small letter."""
        spellings = (key,) if self.is_rebound(key) else (key, key.lower())
        return next((action for spelt in spellings for action in actions if spelt in self.keys[action]), None)

    def means(self, key: str, action: str) -> bool:
        return self.action_for(key, (action,)) is not None

    def means_while_typing(self, key: str, action: str) -> bool:
        return key in self._while_typing(action)

    def shown_while_typing(self, action: str) -> str:
        return _shown(self._while_typing(action)[0])

    def shown_together(self, *actions: str) -> str:
        """The first key of each, such as ←→ or Shift+←→ or `a d`."""
        keys = [self.shown(action) for action in actions]
        if len({key[:-1] for key in keys}) == 1 and all(key.endswith(tuple("←↑↓→")) for key in keys):
            return keys[0][:-1] + "".join(key[-1] for key in keys)
        return " ".join(keys)

    def shown(self, action: str, every: bool = False) -> str:
        return " ".join(map(_shown, self.keys[action][: None if every else 1]))

    def _while_typing(self, action: str) -> list[str]:
        """Letters are text then, so Enter and Esc stand in for an action that has only letters."""
        return [*(key for key in self.keys[action] if not is_text(key)), *_WHILE_TYPING.get(action, ())]


def _shown(key: str) -> str:
    prefix, _, rest = key.rpartition("-") if len(key) > 2 else ("", "", key)
    held = {"s": "Shift+", "c": "Ctrl+", "c-s": "Ctrl+Shift+"}.get(prefix, "")
    return held + _SHOWN.get(rest, rest.capitalize() if len(rest) > 1 else rest)


def _checked(action: str, keys: object) -> list[str]:
    if action not in RACE_KEYS | OTHER_KEYS | EDITOR_KEYS:
        raise BadInput(f"keys.{action} is not an action")
    listed = keys if isinstance(keys, list) else [keys]
    spelt = [key if len(key) == 1 else key.lower() for key in listed if isinstance(key, str)]
    if len(spelt) < len(listed):
        raise BadInput(f"keys.{action} must be a key in quotes, or a list of them")
    names = [key_name(KEY_ALIASES.get(key, key)) for key in spelt]
    known = {key_name(key) for key in Keys if not key.value.startswith("<")} - {"c-c"} | {"space"}
    for name in names:
        if len(name) != 1 and name not in known:
            raise BadInput(f"{name!r} in keys.{action} is not a key that can be bound")
    return names

"""What is remembered from one game to the next, in a TOML file that players may edit."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from mazerace.errors import BadInput
from mazerace.files import write_whole
from mazerace.game.rules import DEFAULT, RULES, Rules, in_full
from mazerace.generation.options import parse_size
from mazerace.text import MAX_NAME, tidy
from mazerace_client.ui.app.keymap import Keymap

MAX_BYTES = 2**16
MAX_KEY_PARTS = 16

# The time and memory that tomllib takes grow with the square of a dotted key's length.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}""")


class Settings(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    theme: Literal["dark", "light", "plain"] = "dark"
    ascii: bool = False
    motion: bool = True
    always_run: bool = False
    keys: dict[str, Any] = {}  # The keymap checks these, because it can name the one at fault.
    rules: Rules = DEFAULT


def load(path: Path) -> Settings:
    """Raises BadInput, naming the mistake and its place."""
    return _parse(path, _read(path))


def remember(path: Path, changes: dict[str, Any]) -> None:
    """Change these settings, and keep the rest of the file as typed. Raises BadInput, and then writes nothing."""
    import tomlkit

    text = _read(path)
    _parse(path, text)
    document = tomlkit.parse(text)
    for name, value in changes.items():
        if isinstance(value, Rules):
            table = document.setdefault(name, tomlkit.table())
            table.update(in_full(value) | {"size": "{}x{}".format(*value.size)})
        else:
            document[name] = value
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error
    write_whole(path, tomlkit.dumps(document).encode())


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_BYTES + 1)
    except FileNotFoundError, NotADirectoryError:
        return ""
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text, as TOML must be: save it again as UTF-8.") from error
    if len(text) > MAX_BYTES:
        raise BadInput(f"{path} is larger than {MAX_BYTES // 1024} KB, which is too large for settings.")
    return text


def _parse(path: Path, text: str) -> Settings:
    if not text:
        return Settings()
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise BadInput(f"There is a mistake in {path}: a key has at most {MAX_KEY_PARTS} parts, at line {line}.")
    import tomllib

    try:
        settings = msgspec.convert(_as_meant(tomllib.loads(text)), Settings)
        Keymap(settings.keys)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        mistake = str(error).replace("`$.", "`").replace(" - at ", ", at ")
        raise BadInput(f"There is a mistake in {path}: {mistake}.") from error
    return settings


def _as_meant(table: dict[str, Any]) -> dict[str, Any]:
    """Take values as the flags take them: a size as text, a choice in any case, a name however it is composed."""
    readers: dict[str, Callable[[str], object]] = {"name": tidy, "size": _size, "theme": str.lower}
    readers |= {rule.name: str.lower for rule in RULES.values() if rule.choices}
    for key, value in table.items():
        if key == "rules" and isinstance(value, dict):
            _as_meant(value)
            value.setdefault("handicap", value.get("party") is True)
        elif key in readers and (isinstance(value, str) or (key == "size" and isinstance(value, int))):
            table[key] = readers[key](str(value))
    return table


def _size(text: str) -> tuple[int, int]:
    try:
        return parse_size(text)
    except BadInput as error:
        raise BadInput(f"{str(error).removesuffix('.')}, at `rules.size`") from error

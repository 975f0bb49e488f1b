"""Where Mazerace keeps things on this machine."""

import os
from pathlib import Path


def _folder(kind: str) -> Path:
    if home := os.environ.get("MAZERACE_HOME"):
        return Path(home).expanduser()
    import platformdirs

    folder: Path = getattr(platformdirs.PlatformDirs("mazerace", appauthor=False), f"user_{kind}_path")
    return folder


def settings_file() -> Path:
    return _folder("config") / "settings.toml"


def records_file() -> Path:
    return _folder("data") / "records.sqlite"


def ssh_key_file() -> Path:
    return _folder("data") / "ssh_host_key"


def account_key_file() -> Path:
    return _folder("data") / "account_key"


def bot_logs() -> Path:
    return _folder("data") / "bot-logs"


def unsaved_mazes() -> Path:
    return _folder("data") / "unsaved"

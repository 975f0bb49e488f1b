"""A bot that someone has written: a Python file with a class `Bot`. Loading one runs its code."""

import sys
from pathlib import Path
from types import CodeType, ModuleType

from mazerace.bots.local_bot import Chooser
from mazerace.bots.turns import BotFault
from mazerace.errors import BadInput


class BotFile:
    """Raises BadInput if the file cannot be read. None of it runs until `new_bot`, which needs a process to itself."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._folder = path.absolute().parent
        self._code: CodeType | None = None
        self._modules_seen: set[str] = set()
        try:
            self._source = path.read_bytes()
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from error

    def new_bot(self) -> Chooser:
        """The file runs afresh, so nothing carries over from one race to the next. Raises whatever it does."""
        if self._code is None:
            self._code = compile(self._source, self.path, "exec")
            self._modules_seen = set(sys.modules)
            sys.path.append(str(self._folder))  # So that it can import the files beside it.
        self._forget_files_beside()
        module = sys.modules["mazerace_bot"] = ModuleType("mazerace_bot")
        module.__file__ = str(self.path)
        exec(self._code, vars(module))
        if not callable(getattr(getattr(module, "Bot", None), "choose", None)):
            raise BotFault(f"{self.path} needs a class Bot, with a method choose(self, view).")
        bot: Chooser = module.Bot()
        return bot

    def _forget_files_beside(self) -> None:
        """They run afresh too, or a race would depend on which races its process had run before."""
        for name in sys.modules.keys() - self._modules_seen:
            place = self._folder.joinpath(*name.split("."))
            file = getattr(sys.modules[name], "__file__", None)
            is_folder_of_modules = file is None and place.is_dir()
            if is_folder_of_modules or file in (f"{place}.py", str(place / "__init__.py")):
                del sys.modules[name]
            else:
                self._modules_seen.add(name)

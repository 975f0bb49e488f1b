"""Every error that Mazerace raises on purpose. Each message is one plain sentence, fit to show a person.

MazeraceError
    BadInput            a flag, setting or file that cannot be used
        BadMaze
        BadReplay
    NoWayOut            no way leads from the start to an exit
    BadMessage          bytes that are not a message of the protocol
    Refusal             the server said no; `code` says why
    NoConnection        no server answered, or it went away
    RecordsError        the records cannot be read or written
    Cancelled           the player would not wait
"""


class MazeraceError(Exception):
    exit_code = 2


class BadInput(MazeraceError, ValueError):
    pass


class BadMaze(BadInput):
    pass


class BadReplay(BadInput):
    pass


class NoWayOut(MazeraceError):
    exit_code = 1


class BadMessage(MazeraceError):
    exit_code = 1


class Refusal(MazeraceError):
    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
        self.exit_code = 2 if code in ("bad name", "name taken", "password", "no room") else 1


class NoConnection(MazeraceError):
    exit_code = 1


class RecordsError(MazeraceError):
    def __init__(self, text: str, public: str = "") -> None:
        super().__init__(text)
        self.public = public or text  # Without the host's paths, so fit to tell other players.


class Cancelled(MazeraceError):
    exit_code = 1

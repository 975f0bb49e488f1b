"""What the results offer to send to friends: the daily maze's lines, and a challenge."""

from collections.abc import Callable
from datetime import datetime, timedelta

from mazerace.bots.challenge import make_code
from mazerace.bots.ghost import can_have_ghost
from mazerace.protocol import messages as m
from mazerace.replays.file import from_bytes
from mazerace.replays.run_picture import Going, run_picture
from mazerace.replays.verify import verify_replay
from mazerace_client.ui.app.context import ServerSession
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.screens.dialogs import in_slices
from mazerace_client.ui.screens.screen import KeyAction
from mazerace_client.wording import clock, daily_line

_EMOJI = {"closer": "\N{LARGE GREEN SQUARE}", "mixed": "\N{LARGE YELLOW SQUARE}", "lost": "\N{LARGE RED SQUARE}"}
_SIGNS = {"closer": ">", "mixed": "~", "lost": "<"}
_NOT_SURE = "Copied, if your terminal allows it. It is also printed when you quit."


class Sharing:
    """`notify` tells the player good news."""

    def __init__(self, session: ServerSession, notify: Callable[[str], None]) -> None:
        assert session.player.race and session.player.room
        self._session, self._context, self._notify = session, session.context, notify
        self._view, self._is_alone = session.player.race, session.player.room.alone
        self._picture: list[Going] = []
        self._challenge = ""
        # The first attempt is the one to share.
        heading = self._daily.partition(":")[0]
        self._is_kept = bool(heading) and not any(line.startswith(heading) for line in self._context.farewell)
        if self._is_kept:
            self._context.farewell.append(self._daily)

    @property
    def _daily(self) -> str:
        results, you = self._view.results, self._view.you
        return daily_line(results, results.racers[you]) if results and results.day and you is not None else ""

    @property
    def _picture_text(self) -> str:
        signs = _SIGNS if self._context.app.styles.theme.ascii else _EMOJI
        return "".join(signs[going] for going in self._picture)

    async def prepare(self) -> None:
        """Raises MazeraceError if the replay cannot be had."""
        you, results = self._view.you, self._view.results
        if you is None or not results:
            return
        time = results.racers[you].outcome.time
        has_ghost = time is not None and can_have_ghost(self._view.rules)
        can_challenge = has_ghost and self._is_alone and not self._session.attempt
        if not (self._daily or can_challenge):
            return
        file = await self._session.player.ask(m.AskReplay(), m.ReplayFile)
        verified = await in_slices(verify_replay(from_bytes(file.data)))
        if self._daily:
            self._picture = await in_slices(run_picture(verified, you))
            if self._is_kept and self._picture:
                self._context.farewell.append(self._picture_text)
        if can_challenge and (code := make_code(verified, you)):
            self._challenge = f"Beat my {clock(time or 0, 2)}: mazerace play --challenge {code}"
        self._context.app.refresh()

    def actions(self) -> list[KeyAction]:
        actions = []
        if self._daily:
            actions.append(KeyAction("copy", "copy", lambda: self._copy(self._daily, self._picture_text)))
        if self._challenge:
            actions.append(KeyAction("challenge", "challenge", lambda: self._copy(self._challenge)))
        return actions

    def notes(self, canvas: Canvas) -> list[Line]:
        styles, lines = canvas.styles, list[Line]()
        if self._daily:
            looks = {"closer": styles.good, "mixed": styles.hint, "lost": styles.bad}
            blocks = [("■" if canvas.theme.has_pixels else _SIGNS[going], looks[going]) for going in self._picture]
            lines.append([(self._daily, styles.strong)])
            lines.append([*blocks, (f"  {self._next_daily()}", styles.dim)])
        return lines

    def _next_daily(self) -> str:
        if not self._session.private:
            return "The next comes at the server's midnight."
        now = datetime.now().astimezone()
        midnight = datetime.combine(now.date() + timedelta(1), datetime.min.time()).astimezone()
        if self._view.results and self._view.results.day != now.date().isoformat():
            return "The next is here already."
        hours, minutes = divmod(-((now - midnight) // timedelta(minutes=1)), 60)
        return f"The next comes in {hours} h {minutes} min."

    def _copy(self, *lines: str) -> None:
        context, kept = self._context, [line for line in lines if line]
        context.app.copy("\n".join(kept))
        context.farewell += [line for line in kept if line not in context.farewell]

        async def copy_here() -> None:
            is_copied = context.machine is not None and await context.machine.copy("\n".join(kept))
            self._notify("Copied. Paste it to a friend." if is_copied else _NOT_SURE)

        self._copying = context.app.start_task(copy_here())  # The event loop holds a task only weakly.

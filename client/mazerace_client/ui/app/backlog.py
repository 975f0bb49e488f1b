"""How far a terminal is behind. A slow link would queue seconds of frames without ever refusing a write."""

from collections import deque

QUESTION, ANSWER = "\x1b[5n", "\x1b[0n"  # "Are you well?" A terminal answers once it has drawn all that came before.

_ASK_EVERY = 2000  # characters
_MOST_BEHIND = 8000


class Backlog:
    def __init__(self) -> None:
        self._unasked = 0
        self._unanswered: deque[int] = deque()  # How much was written before each question.
        self._has_answered = False

    @property
    def awaits_answers(self) -> bool:
        return bool(self._unanswered)

    @property
    def is_full(self) -> bool:
        """Never, for a terminal that does not answer."""
        return self._has_answered and sum(self._unanswered) > _MOST_BEHIND

    def add(self, written: int) -> bool:
        """Returns whether to ask the question now. A terminal that has not answered the first is not asked again."""
        self._unasked += written
        if self._unasked < _ASK_EVERY or (self._unanswered and not self._has_answered):
            return False
        self._unanswered.append(self._unasked)
        self._unasked = 0
        return True

    def hear_answer(self) -> None:
        if not self._has_answered:
            self._has_answered, self._unasked = True, 0
        if self._unanswered:
            self._unanswered.popleft()

    def forget(self) -> None:
        """The answers have been lost, perhaps to the shell."""
        self._unanswered.clear()

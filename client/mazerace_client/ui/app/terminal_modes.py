"""What the game asks of a terminal beyond prompt_toolkit: how wide it draws symbols, the mouse, and releases."""

from base64 import b64encode

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

_SAMPLE = "█○·→"  # One column each in most terminals, and two in many Chinese, Japanese and Korean ones.
# The kitty keyboard protocol, with a question whether it took, then win32-input-mode, and reports of focus.
_RELEASES_ON = "\x1b[>7u\x1b[?u\x1b[?9001h\x1b[?1004h"
_RELEASES_OFF = "\x1b[?1004l\x1b[?9001l\x1b[<u"


def takes_escapes(output: Output) -> bool:
    """A Windows console that takes escapes has a Vt100_Output inside. An older one would print them."""
    return isinstance(getattr(output, "vt100_output", output), Vt100_Output)


class TerminalModes:
    def __init__(self, output: Output) -> None:
        self._output = output
        self.escapes = takes_escapes(output)
        self.measuring = False
        self._holds_mouse = self._asks_for_releases = False

    def measure_symbols(self, ascii: bool) -> None:
        """Call this on an empty line. The answer comes among the keys, after those to any earlier questions."""
        if self.escapes:
            self.measuring = True
            self._output.write_raw(f"\r{'' if ascii else _SAMPLE}\x1b[6n\r\x1b[K")

    def are_symbols_wide(self, reported_column: int) -> bool:
        """Call this only while `measuring`, since F3 with Shift or Ctrl looks like an answer."""
        self.measuring = False
        return reported_column > len(_SAMPLE)

    def ask_for_an_answer(self) -> None:
        """Any question would do. A terminal answers after all that it has sent so far."""
        self._output.write_raw("\x1b[6n")
        self._output.flush()

    def copy(self, text: str) -> None:
        """Many terminals put it on the clipboard, over SSH too. The rest ignore it, and none says which it did."""
        if self.escapes:
            self._output.write_raw(f"\x1b]52;c;{b64encode(text.encode()).decode()}\x1b\\")

    def hold_mouse(self, held: bool) -> None:
        """Left to itself, a terminal sends the wheel as arrows. While it reports the mouse, selecting needs Shift."""
        if self.escapes and held != self._holds_mouse:
            self._holds_mouse = held
            self._output.write_raw("\x1b[?1000h\x1b[?1002h\x1b[?1006h" if held else "\x1b[?1006l\x1b[?1002l\x1b[?1000l")

    def ask_for_releases(self, wanted: bool) -> None:
        """Call this on the alternate screen: a terminal keeps the keyboard's modes apart for each screen."""
        if self.escapes and wanted != self._asks_for_releases:
            self._asks_for_releases = wanted
            self._output.write_raw(_RELEASES_ON if wanted else _RELEASES_OFF)

    def restore(self) -> None:
        self.hold_mouse(False)
        self.ask_for_releases(False)
        self._output.flush()

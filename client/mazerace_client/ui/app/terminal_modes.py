"""What the game asks of a terminal beyond prompt_toolkit: how wide it draws symbols, and to report the mouse."""

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

_SAMPLE = "█○·→"  # One column each in most terminals, and two in many Chinese, Japanese and Korean ones.


class TerminalModes:
    def __init__(self, output: Output) -> None:
        self._output = output
        # A Windows console that takes escapes has a Vt100_Output inside. An older one would print them.
        self.escapes = isinstance(getattr(output, "vt100_output", output), Vt100_Output)
        self.measuring = False
        self._holds_mouse = False

    def measure_symbols(self) -> None:
        """Call this with the cursor at the start of an empty line. The answer comes among the keys."""
        if self.escapes:
            self.measuring = True
            self._output.write_raw(f"{_SAMPLE}\x1b[6n\r\x1b[K")

    def are_symbols_wide(self, reported_column: int) -> bool:
        """F3 with Shift or Ctrl looks like an answer, so only one that was asked for counts."""
        asked, self.measuring = self.measuring, False
        return asked and reported_column > len(_SAMPLE)

    def hold_mouse(self, held: bool) -> None:
        """Left to itself, a terminal sends the wheel as arrows. While it reports the mouse, selecting needs Shift."""
        if self.escapes and held != self._holds_mouse:
            self._holds_mouse = held
            self._output.write_raw("\x1b[?1000h\x1b[?1002h\x1b[?1006h" if held else "\x1b[?1006l\x1b[?1002l\x1b[?1000l")

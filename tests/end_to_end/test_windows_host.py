"""The Windows build, under Wine, with a Linux client in a pty."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import mazerace
from tests.support.terminal import ARROWS, ENTER, TIMEOUT

WINE = Path(__file__).parents[2] / ".ci" / "wine"

# Wine's console accepts escape mode and then ignores it, so prompt_toolkit is told to draw the older way.
LAUNCHER = """
import prompt_toolkit.output.windows10 as output
output.is_win_vt100_enabled = lambda: False
import mazerace_client.__main__
"""


@pytest.mark.unix("it starts Wine")
@pytest.mark.skipif(not os.environ.get("MAZERACE_TEST_WINE"), reason="MAZERACE_TEST_WINE=1 sets Wine up and runs this")
def test_a_windows_host_races_a_linux_client(start, tmp_path):
    subprocess.run([WINE, "-V"], input=b"", capture_output=True, check=True, timeout=10 * TIMEOUT)
    flags = ("--host", "127.0.0.1", "--port", 0, "--seed", 3, "--size", "7x11", "--pace", 30, "--name", "Mei")
    home = {"MAZERACE_HOME": f"Z:{tmp_path}/windows"}
    mei = start("-c", LAUNCHER, "host", *flags, program=WINE, env=home)
    mei.whole_frames = False
    address = re.search(r"join (\S+)", mei.wait_for("q leave"))[1]
    sam = start("join", address, "--name", "Sam")
    sam.wait_for("Mei")
    mei.wait_for("Sam")
    mei.send("c", "hi 😀")
    mei.wait_for("Say: hi")
    mei.send(ENTER)
    sam.wait_for("Mei: hi 😀")
    for racer in (mei, sam):
        racer.send(ENTER)
    for racer, keys in ((sam, ARROWS), (mei, "wsda")):  # Wine sends no escapes for the arrows either.
        racer.await_start()
        racer.walk(mazerace.solve(mazerace.generate((7, 11), seed=3)), keys)
    sam.wait_for("Results")
    mei.wait_for("Finished 2nd")
    mei.send("q", "y")
    assert mei.wait_exit() == 0
    assert sam.wait_exit() == 1 and b"The server has stopped." in sam.raw

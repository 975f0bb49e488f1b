"""`python console_events.py FILE ARGS` is the `mazerace` command, on Windows, with a way to send it a console event.

Once FILE exists, the event that it names is raised as the console raises one: by a new thread in CtrlRoutine. Nothing
else can send the event of a closing window.
"""

import ctypes
import sys
import threading
import time
from pathlib import Path

from mazerace_client.commands.main import main

EVENTS = {"Ctrl-C": 0, "Ctrl-Break": 1, "closing": 2}


def raise_event(file):
    while not file.exists() or (event := EVENTS.get(file.read_text())) is None:
        time.sleep(0.01)
    ctypes.windll.kernelbase.CtrlRoutine(event)
    if event == EVENTS["closing"]:
        ctypes.windll.kernel32.ExitProcess(0xC000013A)


if __name__ == "__main__":
    threading.Thread(target=raise_event, args=[Path(sys.argv.pop(1))], daemon=True).start()
    main()

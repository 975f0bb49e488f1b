"""Hands out kernels, compiled by numba if it is installed and once that pays for loading it.

A kernel is a plain function over integers and flat buffers that does one slice of a job and returns where it stopped.
Both forms of it take the same buffers, so a job can change from one to the other between any two slices.

numba keeps what it compiles on disk, and notices only changes to a kernel's own file. After changing a constant or a
subroutine in another, delete the `__pycache__` folders.
"""

import sys
from collections.abc import Callable
from typing import Any

from mazerace.maze import MAX_RACE_SIDE

# Steps in a slice: under a millisecond of plain Python.
SLICE = 2048

# Loading and compiling would stall a server, so no maze that can be raced causes either.
USUAL_AREA = MAX_RACE_SIDE**2

# The size of a job is not known beforehand: a search of a huge scatter may end in a moment. So numba is loaded once the
# plain steps taken have cost more than loading it does. Each is weighed by the area of its maze, because a larger maze
# probably has more of them to come. No search of one 1001x1001 maze gets this far.
COMPILE_AFTER = 6_000_000 * 1001**2

_effort = 0
_compiled: dict[Callable[..., Any], Any] = {}
_subroutines: list[Callable[..., Any]] = []


def fastest[Kernel: Callable[..., Any]](kernel: Kernel, area: int, steps: int = SLICE) -> Kernel:
    """The form of `kernel` in which to take the next `steps` on a maze of `area` squares."""
    global _effort
    if kernel not in _compiled and area > USUAL_AREA:
        _effort += steps * area
        if _effort > COMPILE_AFTER or "numba" in sys.modules:
            _compiled[kernel] = _compile(kernel)
    form: Kernel = _compiled.get(kernel, kernel)
    return form


def subroutine[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Mark a function that kernels call, so that it is compiled with them."""
    _subroutines.append(function)
    return function


def _compile(kernel: Callable[..., Any]) -> Any:
    try:
        import numba.extending
    except ImportError:
        return kernel
    while _subroutines:
        numba.extending.register_jitable(_subroutines.pop())
    try:
        return numba.njit(kernel, cache=True)
    except RuntimeError:  # There is no folder in which it may keep its cache.
        return numba.njit(kernel)

"""Hands out kernels, compiled by numba once that pays for loading it.

A kernel is a plain function over integers and flat buffers that does one slice of a job and returns where it stopped.
Both forms of it take the same buffers, so a job can change from one to the other between any two slices.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

# Steps in a slice: about a millisecond of plain Python.
SLICE = 2048


def fastest(kernel: Kernel, area: int, steps: int = SLICE) -> Kernel:
    """The form of `kernel` in which to take the next `steps` on a maze of `area` squares."""
    return kernel


def subroutine(function: Kernel) -> Kernel:
    """Mark a function that kernels call."""
    return function

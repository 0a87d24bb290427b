"""The run's last message, printed after all that Snakemake still prints."""

import atexit
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from foldwise.files import plain_cause
from foldwise.messages import Problem

# A program that starts a run can name a file here, to be given the error without reading the run's output.
ERROR_FILE_VARIABLE = "FOLDWISE_ERROR_FILE"

_said: list[str] = []


def say_last(text: str) -> None:
    """In place of anything said before."""
    _said[:] = [text]


def say_error(message: str) -> None:
    """End the run's output with this error."""
    say_last(f"Error: {message}")
    if path := os.environ.get(ERROR_FILE_VARIABLE):
        with suppress(OSError):
            Path(path).write_text(message, "utf-8")


def has_spoken() -> bool:
    """Whether the run has last words."""
    return bool(_said)


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the run with one plain message, and no traceback, for a mistake or a disk that cannot be written to."""
    try:
        yield
    except (Problem, OSError) as error:
        message = str(error) if isinstance(error, Problem) else plain_cause(error)
        if message is None:
            raise
        say_error(message)
        sys.exit(1)


@atexit.register
def _print() -> None:
    if any(_said):
        print(f"\n{_said[0]}", file=sys.stderr, flush=True)

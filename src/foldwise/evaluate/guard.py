"""Run a configuration in a process of its own, so that it can be stopped, or crash, alone."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TypeVar

FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGXCPU)

Result = TypeVar("Result")


class Stopped(Exception):
    """The work passed its time limit or crashed. Its text says which."""


def guarded(work: Callable[[], Result], seconds: float) -> Result:
    """What `work()` returns in a forked process.

    Raises Stopped where that is the work's own fault. Anything else, such as a kill or a lack of memory, raises
    another error, so that nothing is stored and the job runs again.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_run, args=(work, seconds, sender))
    child.start()
    sender.close()
    try:
        result = receiver.recv()
    except (EOFError, OSError):
        result = None
    child.join()
    if isinstance(result, Exception):
        raise result
    if result is not None:
        return result
    code = child.exitcode or 0
    if -code in FROM_OUTSIDE:
        raise InterruptedError(f"it was stopped from outside, by {signal.Signals(-code).name}")
    if -code == signal.SIGALRM:
        raise Stopped(f"Stopped at its time limit of {seconds:g} s. Raise `time_limit` to let it finish.")
    raise Stopped(f"It crashed ({signal.Signals(-code).name if code < 0 else f'exit code {code}'}).")


def _run(work: Callable[[], object], seconds: float, sender: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The signals' default action works even while compiled code holds the interpreter.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        result = work()
    except MemoryError:
        result = MemoryError()
    except Exception:
        result = RuntimeError(traceback.format_exc())
    signal.setitimer(signal.ITIMER_REAL, 0)
    sender.send(result)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

"""Run a configuration in a process of its own, so that it can be stopped, or crash, alone."""

import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection

from foldwise.evaluate.loop import Evaluation

FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGXCPU)


def guarded(work: Callable[[], Evaluation], seconds: float) -> Evaluation:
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
    if isinstance(result, Evaluation):
        return result
    code = child.exitcode or 0
    if result or -code in FROM_OUTSIDE:
        # Not the model's fault, so nothing is stored and the job runs again next time.
        raise RuntimeError(result or f"The job was stopped from outside, by {signal.Signals(-code).name}.")
    if -code == signal.SIGALRM:
        return Evaluation.failed(f"Stopped at its time limit of {seconds:g} s. Raise `time_limit` to let it finish.")
    return Evaluation.failed(f"It crashed ({signal.Signals(-code).name if code < 0 else f'exit code {code}'}).")


def _run(work: Callable[[], Evaluation], seconds: float, sender: Connection) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The signals' default action works even while compiled code holds the interpreter.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        result: Evaluation | str = work()
    except Exception:
        result = traceback.format_exc()
    signal.setitimer(signal.ITIMER_REAL, 0)
    sender.send(result)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

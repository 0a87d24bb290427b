"""What happens as a run starts, succeeds and fails."""

import atexit
import fcntl
import logging
import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from foldwise.files import DISK_FULL, digest, read_json, write_text
from foldwise.messages import Problem
from foldwise.workflow.plan import Plan
from foldwise.workflow.progress import BRIEF_VARIABLE, Progress
from foldwise.workflow.script import disk_full

# All that follows from the comparison. Left from an earlier one, these would be stale.
AFTER_COMPARISON = (
    "report.html",
    "figures",
    "flag_rates.csv",
    "model.skops",
    "scored.csv",
    "worklist.csv",
    "leak.csv",
    "my_*.pkl",
)
LOW_DISK_BYTES = 5_000_000


_last_words: list[str] = []


def say_last(text: str) -> None:
    _last_words[:] = [text]


@atexit.register
def _print_last_words() -> None:
    """After all that Snakemake still prints."""
    if any(_last_words):
        print(f"\n{_last_words[0]}", file=sys.stderr, flush=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        say_last(f"Error: {problem}")
        sys.exit(1)
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        say_last(f"Error: {disk_full()}")
        sys.exit(1)


def watch_log(plan: Plan, *, dry_run: bool) -> None:
    """Snakemake has no hook for a run with nothing to do, which should end with the result all the same."""

    def on_record(record: logging.LogRecord) -> bool:
        idle = str(record.msg).startswith("Nothing to be done")
        if idle and plan.ends_with_comparison and plan.folders.closing_words.exists():
            say_last(f"Everything is up to date.\n\n{closing_words(plan)}")
        return True

    logging.raiseExceptions = False  # On a full disk, every log line would print a traceback.
    for handler in logging.getLogger("snakemake.logging").handlers:
        if handler.name == "DefaultStreamHandler" and not dry_run:
            handler.filters.insert(0, on_record)
            if os.environ.get(BRIEF_VARIABLE):
                handler.filters.insert(1, Progress(plan.folders.problem))


def start(plan: Plan) -> None:
    folders = plan.folders
    with plain_errors():
        folders.work.mkdir(parents=True, exist_ok=True)
        # Unlike Snakemake's own lock, this one goes with the process, however that ends.
        lock = os.open(folders.work / "run.lock", os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Problem(
                f"Another run is already working on {folders.root}. Wait for it, or give this study another `name`."
            ) from None
        write_text(folders.run_token, uuid.uuid4().hex)
        for leftover in [folders.problem, *folders.root.rglob(".*.partial")]:
            leftover.unlink(missing_ok=True)
        _check_new_estimators(plan)
    atexit.register(_say_why_it_stopped, plan)


def succeed(plan: Plan, planned: Iterable[str] | None) -> None:
    """`planned` names the configurations, if the run got as far as knowing them."""
    folders = plan.folders
    say_last("")
    if not plan.chance_is_current:
        folders.chance.unlink(missing_ok=True)
    if planned is None or not folders.summary.exists():
        return
    current = {path for name in planned for path in folders.evaluation(name)}
    stale = [path for folder in {path.parent for path in current} for path in folder.iterdir() if path not in current]
    compared = (folders.root / "comparison.csv").stat().st_mtime
    stale += [path for name in AFTER_COMPARISON for path in folders.root.glob(name) if path.stat().st_mtime < compared]
    for path in stale:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    say_last(closing_words(plan))


def closing_words(plan: Plan) -> str:
    folders = plan.folders
    lines = [folders.closing_words.read_text("utf-8")]
    if folders.chance.exists():
        lines.append(read_json(folders.chance)["message"] + "\n")
    if "course" in plan.targets:
        lines.append(plan.log("course").read_text("utf-8"))
    lines.append(f"Tables: {folders.root}{os.sep}")
    files = {
        "New rows": folders.root / "scored.csv",
        "Worklist": folders.root / "worklist.csv",
        "Report": folders.report,
    }
    lines += [f"{title}: {path}" for title, path in files.items() if path.exists() and path in plan.results()]
    return "\n".join(lines)


def fail(plan: Plan) -> None:
    problem = plan.folders.problem
    if problem.exists():
        say_last(f"Error: {problem.read_text('utf-8')}")


def _say_why_it_stopped(plan: Plan) -> None:
    """For a run that ends without a message of its own: Snakemake calls no hook when it fails itself."""
    if _last_words:
        return
    if shutil.disk_usage(plan.folders.root).free < LOW_DISK_BYTES:
        say_last(f"Error: {disk_full()}")
    else:
        say_last(f"The run did not finish; the logs are in {plan.folders.logs}. The same command continues it.")


def _check_new_estimators(plan: Plan) -> None:
    """Only those that the study sets itself, and each once: importing them takes a second."""
    own = {name for name, body in plan.study.get("classifiers", {}).items() if body}
    specs = {digest(body): body for body in plan.configurations.values() if body["classifier"] in own}
    record = plan.folders.work / "checked.txt"
    checked = record.read_text().split() if record.exists() else []
    if new := [body for key, body in specs.items() if key not in checked]:
        from foldwise.evaluate.check import check_estimators

        sys.path.append(str(Path.cwd()))
        check_estimators(new)
        write_text(record, "\n".join(specs))

"""`foldwise run`'s terminal output, in place of Snakemake's ten lines a job."""

import logging
import shutil
import sys
import time
from pathlib import Path

BRIEF_VARIABLE = "FOLDWISE_BRIEF"
BAR = 24
# What Snakemake says of any failed job. The job's own message comes last instead.
ROUTINE = ("Exiting because", "At least one job did not", "returned non-zero exit status")


class Progress(logging.Filter):
    """One live line on a terminal, and one plain line a job in a log. Snakemake's log file still gets everything."""

    def __init__(self, problem: Path) -> None:
        super().__init__()
        self.problem = problem
        self.live = sys.stderr.isatty()
        self.started = time.monotonic()
        self.running: dict[int, str] = {}
        self.finished = ""
        self.done = self.total = 0

    def filter(self, record: logging.LogRecord) -> bool:
        details, event = vars(record), str(getattr(record, "event", ""))
        if event == "job_info":
            wildcards = dict(details["wildcards"] or {})
            self.running[details["jobid"]] = " ".join([details["rule_name"], *wildcards.values()])
        elif event == "job_finished":
            self.finished = self.running.pop(details["job_id"], "")
        elif event == "progress":
            self.done, self.total = details["done"], details["total"]
            if not self.live and self.finished:
                print(f"[{self.done}/{self.total}] {self.finished}", file=sys.stderr, flush=True)
        elif event in ("job_error", "group_error"):
            job = self.running.pop(details.get("jobid", -1), "a group of jobs")
            # A question for the user is not a failure.
            self._draw("" if self.problem.exists() else f"A job failed: {job}\n")
            return False
        elif record.levelno >= logging.WARNING and not any(words in str(record.msg) for words in ROUTINE):
            self._draw("")
            return True
        if self.live and self.running:
            filled = BAR * self.done // max(1, self.total)
            seconds = round(time.monotonic() - self.started)
            line = f"{'█' * filled}{'░' * (BAR - filled)} {self.done}/{self.total} {seconds} s  "
            self._draw((line + ", ".join(self.running.values()))[: shutil.get_terminal_size().columns - 1])
        elif self.live:
            self._draw("")
        return False

    def _draw(self, text: str) -> None:
        print("\r\x1b[K" * self.live + text, end="", file=sys.stderr, flush=True)

"""`foldwise run`'s terminal output, in place of Snakemake's ten lines a job. Snakemake finds it by its name."""

import logging
import shutil
import sys
import time

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

BAR = 24


class LogHandler(LogHandlerBase):
    """One live line on a terminal, and one plain line a job in a log. Snakemake's log file still gets everything."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self.is_live = sys.stderr.isatty()
        self.started = time.monotonic()
        self.running: dict[int, str] = {}
        self.finished = ""
        self.done = self.total = 0
        self.a_job_failed = False
        self.errors: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        details, event = vars(record), getattr(record, "event", None)
        if self.common_settings.dryrun:
            self._show(self.format(record) + "\n")
        elif event == LogEvent.JOB_INFO:
            wildcards = dict(details["wildcards"] or {})
            self.running[details["jobid"]] = " ".join([details["rule_name"], *wildcards.values()])
        elif event == LogEvent.JOB_FINISHED:
            self.finished = self.running.pop(details["job_id"], "")
        elif event == LogEvent.PROGRESS:
            self.done, self.total = details["done"], details["total"]
            if self.finished and not self.is_live:
                self._show(f"[{self.done}/{self.total}] {self.finished}\n")
        elif event in (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR):
            self.running.pop(details.get("jobid", -1), None)
            self.a_job_failed = True
        elif record.levelno >= logging.ERROR:
            self.errors.append(self.format(record))
        elif record.levelno >= logging.WARNING:
            self._show(self.format(record) + "\n")
        if self.is_live:
            self._show(self._bar() if self.running else "")

    def close(self) -> None:
        """A failed job's own message ends the run, so Snakemake's errors are shown only if they are all there is."""
        if not self.a_job_failed:
            self._show("".join(f"{error}\n" for error in self.errors))
        self.errors = []
        super().close()

    def _bar(self) -> str:
        filled = BAR * self.done // max(1, self.total)
        seconds = round(time.monotonic() - self.started)
        bar = "█" * filled + "░" * (BAR - filled)
        line = f"{bar} {self.done}/{self.total} {seconds} s  {', '.join(self.running.values())}"
        return line[: shutil.get_terminal_size().columns - 1]

    def _show(self, text: str) -> None:
        erase_line = "\r\x1b[K" if self.is_live else ""
        print(erase_line + text, end="", file=sys.stderr, flush=True)

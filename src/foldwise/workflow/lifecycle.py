"""What happens as a run is planned, starts, succeeds and fails."""

import atexit
import logging
import os
import shutil
import sys
import threading
import uuid
from pathlib import Path
from typing import Any

from foldwise.files import digest, disk_is_full, read_json, read_record, write_json, write_text
from foldwise.folders import TARGETS
from foldwise.messages import Problem
from foldwise.workflow.job import RunMark
from foldwise.workflow.jobs import Jobs
from foldwise.workflow.last_words import has_spoken, plain_errors, say_error, say_last
from foldwise.workflow.plan import Plan
from foldwise.workflow.previous import SetAside, keep_edits
from foldwise.workflow.receipts import Receipts
from foldwise.workflow.runner import Runner
from foldwise.workflow.sources import changed_during_run

FILES_TO_NAME = {"New rows": "scored.csv", "Worklist": "worklist.csv", "Report": "report.html"}
LOW_DISK_BYTES = 5_000_000


class Lifecycle:
    """Of the Snakemake that the user started, and not of those on a cluster's nodes. `workflow` is Snakemake's."""

    def __init__(self, plan: Plan, jobs: Jobs, runner: Runner, workflow: Any) -> None:
        self.plan, self.folders, self.jobs, self.runner, self.workflow = plan, plan.folders, jobs, runner, workflow
        self._set_aside: SetAside | None = None

    def plan_run(self) -> None:
        """Before Snakemake works out what to do."""
        with plain_errors():
            keep_edits(self.folders)
            Receipts(self.folders).drop_outdated()
        if self.workflow.output_settings.dryrun:
            return
        logging.raiseExceptions = False  # On a full disk, every log line would print a traceback.
        atexit.register(self._say_how_it_ended)
        threading.Thread(target=_cancel_timers_at_exit, daemon=True).start()
        if self._has_changed_since_last_run():
            self.runner.warm_up()

    def start(self) -> None:
        """Once Snakemake has found work to do."""
        folders = self.folders
        with plain_errors():
            folders.work.mkdir(parents=True, exist_ok=True)
            self._lock()
            self.runner.warm_up()
            write_json(folders.current_run, RunMark(token=uuid.uuid4().hex, lineage=self.plan.lineage))
            for leftover in [folders.problem, *folders.results.rglob(".*.partial")]:
                leftover.unlink(missing_ok=True)
            outputs = (Path(path) for rule in self.workflow.rules for path in rule.output)
            remade = {Path(path) for job in self.workflow.dag.needrun_jobs() for path in job.output}
            if not self.plan.chance_is_current:
                remade.add(folders.results / "chance.json")
            self._set_aside = SetAside(folders, [path for path in outputs if path.parent == folders.results], remade)
            self._check_new_estimators()

    def succeed(self) -> None:
        say_last("")
        with plain_errors():
            if self._set_aside:
                self._set_aside.bring_back_what_still_holds()
            for source in self.plan.sources.values():
                if source.has_changed:
                    raise changed_during_run(source.path)
            if self._reaches_the_comparison():
                self._remove_other_configurations()
                say_last(self._closing_words())

    def fail(self) -> None:
        if self.folders.problem.exists():
            message = self.folders.problem.read_text("utf-8")
            if self._set_aside and self._set_aside.moved:
                message += f"\nThe last run's results are in {self.folders.previous}{os.sep}"
            say_error(message)

    @property
    def _targets(self) -> set[str]:
        return set(map(str, self.workflow.dag_settings.targets)) or {"all"}

    def _reaches_the_comparison(self) -> bool:
        return (
            any(job.name == "compare" for job in self.workflow.dag.jobs)
            and (self.folders.results / "summary.json").exists()
        )

    def _has_changed_since_last_run(self) -> bool:
        try:
            return read_record(self.folders.current_run, RunMark).lineage != self.plan.lineage
        except (OSError, ValueError):
            return True

    def _lock(self) -> None:
        """Unlike Snakemake's own lock, this one goes with the process, however that ends."""
        import fcntl  # Not on Windows, where `check_system` has to get as far as saying so.

        lock = os.open(self.folders.work / "run.lock", os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Problem(
                f"Another run is already working on {self.folders.results}. "
                "Wait for it, or give this study another `name`."
            ) from None

    def _check_new_estimators(self) -> None:
        """Only those that the study sets itself, and each once: importing them takes a second."""
        own = {name for name, settings in (self.plan.study.classifiers or {}).items() if settings.model_fields_set}
        by_digest = {
            digest(each.model_dump()): each for each in self.plan.configurations.values() if each.classifier in own
        }
        record = self.folders.work / "checked.txt"
        checked = record.read_text().split() if record.exists() else []
        if new := [configuration for key, configuration in by_digest.items() if key not in checked]:
            from foldwise.evaluate.check import check_estimators

            sys.path.append(str(Path.cwd()))
            check_estimators(new)
            write_text(record, "\n".join(by_digest))

    def _remove_other_configurations(self) -> None:
        planned = set(self.jobs.configurations())
        for pattern in ("predictions/*.parquet", "records/*.json"):
            for path in self.folders.results.glob(pattern):
                if path.stem not in planned:
                    path.unlink()

    def _closing_words(self) -> str:
        folders, made = self.folders, {Path(path) for job in self.workflow.dag.jobs for path in job.output}
        lines = [(folders.work / "last_screen.txt").read_text("utf-8")]
        if (chance := folders.results / "chance.json").exists():
            lines.append(read_json(chance)["message"] + "\n")
        if (testers_output := folders.work / "course.txt") in made:
            lines.append(testers_output.read_text("utf-8") + "\n")
        if folders.edited.exists():
            lines.append(f"Results that you edited were made again. Your copies: {folders.edited}{os.sep}")
        lines.append(f"Tables: {folders.results}{os.sep}")
        lines += [
            f"{title}: {folders.results / name}"
            for title, name in FILES_TO_NAME.items()
            if folders.results / name in made
        ]
        return "\n".join(lines)

    def _say_how_it_ended(self) -> None:
        """Snakemake calls no hook when it has nothing to do, nor when it fails itself."""
        if has_spoken() or self.workflow.scheduler is None:
            return
        if self._set_aside is None:
            if not len(self.workflow.dag) and self._targets <= set(TARGETS):
                say_last(f"Everything is up to date.\n\n{self._closing_words()}")
        elif shutil.disk_usage(self.folders.results).free < LOW_DISK_BYTES:
            say_error(disk_is_full())
        else:
            say_last(
                f"The run did not finish; the logs are in {self.folders.results / 'logs'}. "
                "The same command continues it."
            )


def _cancel_timers_at_exit() -> None:
    """Snakemake's limit on jobs a minute sets a timer with each job, and Python would wait for them all."""
    threading.main_thread().join()
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer):
            thread.cancel()

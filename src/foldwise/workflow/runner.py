"""Run each job in a process of its own, forked from one that has already imported the libraries.

A new interpreter would spend over a second on imports, which is more than most jobs spend on their work.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import signal
import sys
import threading
from collections.abc import Mapping, Sequence
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from foldwise.files import read_record, write_text
from foldwise.workflow.fingerprint import PACKAGE_PARENT
from foldwise.workflow.job import Files, Job, RunMark
from foldwise.workflow.plan import Plan
from foldwise.workflow.sources import changed_during_run
from foldwise.workflow.worker import OUT_OF_MEMORY, work

# Each fit uses one thread, whatever `n_jobs` says; Snakemake runs several side by side.
THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)


class JobFailed(Exception):
    """The reason is in the job's log, and is the last thing that the run prints."""


class Runner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._context = multiprocessing.get_context("forkserver")
        # multiprocessing loses an exit code if one thread starts a process while another collects one.
        self._turn = threading.Condition()
        self._running = self._retrying = 0

    def warm_up(self) -> None:
        """Start the warm process, if it is not there yet. It ends with this one."""
        os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"), PYTHONSAFEPATH="1")
        if "site-packages" not in PACKAGE_PARENT.parts:
            others = os.environ.get("PYTHONPATH", "").split(os.pathsep)
            os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, [str(PACKAGE_PARENT), *others])))
        modules = ["foldwise.workflow.preload"]
        if sys.modules["__main__"].__spec__ is None:
            modules.append("snakemake.cli")  # Each child loads the `snakemake` command's own file, which imports this.
        self._context.set_forkserver_preload(modules)
        multiprocessing.forkserver.ensure_running()

    def run(
        self, input: Any, output: Any, params: Any, wildcards: Mapping[str, str], threads: int, log: Sequence[str]
    ) -> None:
        """The body of every rule: run the script in `params.script`. The arguments are Snakemake's."""
        plan, settings = self.plan, dict(params.items())
        job = Job(
            script=plan.scripts / settings["script"]["file"],
            input=Files(input.items()),
            output=Files(output.items()),
            study=plan.study.only(settings.get("study", {})),
            params=settings,
            wildcards=dict(wildcards.items()),
            threads=threads,
            log=Path(log[0]),
            folders=plan.folders,
            mirror=plan.study.mirror,
        )
        mark = read_record(plan.folders.current_run, RunMark)
        if mark.lineage != plan.lineage:  # A cluster's node reads the study for itself, and later.
            self._fail(str(changed_during_run("The study, or a file that it names,")))
        exit_code = self._fork(job, mark, alone=False)
        if exit_code == OUT_OF_MEMORY:
            exit_code = self._fork(job, mark, alone=True)
        if exit_code == OUT_OF_MEMORY:
            self._fail(
                f"The job {job.log.stem} ran out of memory twice, the second time on its own. Free some memory, or "
                "use a smaller table or model. The same command tries it again."
            )
        if exit_code < 0:
            self._fail(
                f"The job {job.log.stem} was stopped by {signal.Signals(-exit_code).name}. "
                "If memory ran out, use fewer --cores. The same command continues the run."
            )
        if exit_code:
            raise JobFailed(f"See {job.log}.")

    def _fork(self, job: Job, mark: RunMark, *, alone: bool) -> int:
        """The job's exit code. With `alone`, it waits for the others to end, and none starts meanwhile."""
        process = self._context.Process(target=work, args=(job, mark))
        with self._turn:
            self._retrying += int(alone)
            self._turn.wait_for(lambda: not (self._running if alone else self._retrying))
            self._running += 1
        try:
            with self._turn:
                self.warm_up()
                process.start()
            wait([process.sentinel])
            with self._turn:
                process.join()
                return process.exitcode or 0
        finally:
            with self._turn:
                self._running -= 1
                self._retrying -= int(alone)
                self._turn.notify_all()

    def _fail(self, message: str) -> None:
        write_text(self.plan.folders.problem, message)
        raise JobFailed(message)

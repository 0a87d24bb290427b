"""What happens in a job's own process, around its script."""

import os
import runpy
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from foldwise import files
from foldwise.messages import Problem
from foldwise.workflow.job import Job, RunMark
from foldwise.workflow.receipts import Receipt, Receipts

FAILED, OUT_OF_MEMORY = 1, 75


def work(job: Job, mark: RunMark) -> None:
    """Run the script's `main(job)` and write the receipt, or else exit with FAILED or OUT_OF_MEMORY."""

    def still_wanted() -> None:
        # A job can outlive a killed Snakemake, and must not write over its successor's files.
        if files.read_record(job.folders.current_run, RunMark) != mark:
            sys.exit("A newer run has taken over.")

    files.before_publishing.append(still_wanted)
    try:
        with job.log.open("w") as log:
            os.dup2(log.fileno(), sys.stdout.fileno())
            os.dup2(log.fileno(), sys.stderr.fileno())
        _run_script(job)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
    except Exception as error:
        message = str(error) if isinstance(error, Problem) else files.plain_cause(error)
        with suppress(OSError):
            print(message or traceback.format_exc(), file=sys.stderr, flush=True)
        with suppress(OSError):
            files.write_text(job.folders.problem, message or _unexpected(job, error))
        sys.exit(FAILED)


def _run_script(job: Job) -> None:
    import pyarrow  # Only here: the process that starts jobs has no use for it.

    pyarrow.set_cpu_count(job.threads)
    sys.path.append(str(Path.cwd()))  # For the study's own estimators.
    receipts = Receipts(job.folders)
    inputs = receipts.checksums(job.input.all())
    runpy.run_path(str(job.script))["main"](job)
    outputs = receipts.checksums([*job.output.all(), *job.kept_up])
    files.write_json(job.output["receipt"], Receipt(inputs=inputs, outputs=outputs))


def _unexpected(job: Job, error: Exception) -> str:
    cause = (str(error).strip().splitlines() or [type(error).__name__])[-1]
    return f"The job {job.log.stem} failed: {cause}. Its log is {job.log}. The same command continues the run."

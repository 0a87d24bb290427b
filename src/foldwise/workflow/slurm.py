"""How to ask a Slurm cluster whether a job has ended. profiles/slurm/config.yaml calls this."""

import re
import subprocess

from foldwise.messages import Problem

# Snakemake asks at least every 180 s, and waits for ever for a job that squeue has already forgotten.
LEAST_JOB_AGE = 200


def status_command() -> str:
    """`sacct` where the cluster keeps accounts, and otherwise `squeue`. Raises a Problem if neither can serve."""
    try:
        settings = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise Problem(f"Slurm does not answer ({error}). Run this on the cluster's login node.") from None
    if re.search(r"^AccountingStorageType\s*=\s*\S*slurmdbd", settings, re.MULTILINE):
        return "sacct"
    age = re.search(r"^MinJobAge\s*=\s*(\d+)", settings, re.MULTILINE)
    if age and 0 < int(age[1]) < LEAST_JOB_AGE:
        raise Problem(
            f"This cluster keeps no accounts, and forgets a finished job after {age[1]} s, "
            "so a run could wait for ever. "
            f"Ask for a MinJobAge of {LEAST_JOB_AGE} or more, or run with --cores inside one allocation."
        )
    return "squeue"

import re
import sys
from pathlib import Path

HOME = Path(workflow.basedir)
ENVIRONMENT = HOME / "profiles" / "environment.yaml"
sys.path.insert(0, str(HOME / "src"))

from foldwise.workflow import lifecycle
from foldwise.workflow.jobs import Jobs, preparing_megabytes, preparing_minutes
from foldwise.workflow.plan import Plan

# Guarded, or the default study's keys would be merged into every other study.
if not workflow.overwrite_configfiles:

    configfile: "config.yaml" if Path("config.yaml").exists() else HOME / "config.yaml"


with lifecycle.plain_errors():
    plan = Plan(config, workflow.configfiles, HOME, lambda: workflow.dag_settings.targets)
if workflow.is_main_process:
    lifecycle.watch_log(plan, dry_run=workflow.output_settings.dryrun)
folders = plan.folders
# A job on a cluster node starts after the checkpoint, and does not have it in its own graph.
jobs = Jobs(plan, lambda: workflow.is_main_process and checkpoints.resolve.get())


include: "rules/prepare.smk"
include: "rules/evaluate.smk"
include: "rules/compare.smk"
include: "rules/model.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.read.output.provenance,
        plan.results(),


rule tables:
    input:
        rules.read.output.provenance,
        rules.compare.output,


rule chance:
    input:
        rules.all.input,


rule course:
    input:
        rules.read.output.provenance,
        rules.course_pickles.output,


onstart:
    lifecycle.start(plan)
    if workflow.local_exec:
        # Its timers pile up and keep the scheduler busy, and the last one delays the exit by a second.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    lifecycle.succeed(plan, jobs.runnable() if plan.ends_with_comparison else None)


onerror:
    lifecycle.fail(plan)

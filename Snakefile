import re
import sys
from pathlib import Path

HOME = Path(workflow.basedir)
sys.path.insert(0, str(HOME / "src"))

from foldwise.study.search import SEARCH_KEYS
from foldwise.workflow.jobs import Jobs
from foldwise.workflow.last_words import plain_errors
from foldwise.workflow.lifecycle import Lifecycle
from foldwise.workflow.plan import Plan
from foldwise.workflow.receipts import Receipts
from foldwise.workflow.runner import Runner

# foldwise reads these itself, as they were typed: Snakemake's `config` would have 1.10 as 1.1, and NO as false.
default_study = "config.yaml" if Path("config.yaml").exists() else HOME / "config.yaml"
with plain_errors():
    plan = Plan(workflow.overwrite_configfiles or [default_study], workflow.config_settings.config, HOME)
study, folders = plan.study, plan.folders
results, work = folders.results, folders.work
# A job on a cluster node starts after the checkpoint, and does not have it in its own graph.
jobs = Jobs(plan, lambda: workflow.is_main_process and checkpoints.resolve.get())
runner = Runner(plan)
lifecycle = Lifecycle(plan, jobs, runner, workflow)
if workflow.is_main_process:
    lifecycle.plan_run()


include: "rules/prepare.smk"
include: "rules/evaluate.smk"
include: "rules/compare.smk"
include: "rules/model.smk"
include: "rules/report.smk"


# A target asks for every job's receipt, which is there only while all of that job's files are as it left them.
rule tables:
    input:
        rules.simulate.output.receipt if study.simulate else [],
        rules.read.output.receipt,
        rules.clean.output.receipt,
        rules.reconcile.output.receipt,
        rules.cleaned_table.output.receipt,
        rules.graph.output.receipt if study.graph else [],
        rules.features.output.receipt,
        rules.splits.output.receipt,
        rules.resolve.output.receipt,
        rules.feature_scores.output.receipt,
        rules.simple_rule.output.receipt,
        for_each(jobs.configurations, folders.receipt("cross_validate/{}")),
        rules.compare.output.receipt,


rule all:
    default_target: True
    input:
        rules.tables.input,
        rules.leak.output.receipt if HAS_LEAK else [],
        rules.final_model.output.receipt,
        rules.explain.output.receipt,
        rules.score.output.receipt if study.score else [],
        rules.worklist.output.receipt if study.data.has_unreviewed else [],
        rules.chart_library.output.receipt,
        rules.report.output.receipt,


rule chance:
    input:
        rules.all.input,
        rules.p_value.output.receipt,


rule course:
    input:
        rules.tables.input,
        rules.course_pickles.output.receipt,


onstart:
    lifecycle.start()


onsuccess:
    lifecycle.succeed()


onerror:
    lifecycle.fail()

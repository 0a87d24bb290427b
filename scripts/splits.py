from foldwise.features.dataset import Dataset
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.splits.stage import make_layout, make_splits
from foldwise.splits.store import write_splits
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    table, data = load_table(job.input["table"], ReconciledFacts), Dataset.load(job.input["features"])
    layout = make_layout(table, data, job.study)
    write_splits(job.output["splits"], make_splits(data, layout, job.study), len(data.labels))
    layout.save(job.output["layout"])

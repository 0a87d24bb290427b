from foldwise.splits.stage import make_splits
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    make_splits(Table.load(job.folders.reconciled), job.folders.features, job.settings, *job.outputs)

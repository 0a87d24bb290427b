from foldwise.features.stage import write_features
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    write_features(Table.load(job.folders.reconciled), job.graph, job.settings, job.folders.features)

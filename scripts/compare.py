from foldwise.compare.stage import compare
from foldwise.workflow.script import current_job

with current_job() as job:
    compare(job.folders, job.settings)

from foldwise.read.typed import read_table
from foldwise.workflow.script import current_job

with current_job() as job:
    read_table(job.settings, job.mirror).save(*job.outputs[:2])

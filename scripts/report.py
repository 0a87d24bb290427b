from foldwise.report.html import write_report
from foldwise.workflow.script import current_job

with current_job() as job:
    write_report(job.folders, job.settings, job.inputs)

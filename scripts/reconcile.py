from foldwise.reconcile.stage import reconcile_table
from foldwise.spreadsheet import write_csv
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    table = Table.load(*job.inputs)
    mismatches = reconcile_table(table, job.settings)
    table.save(*job.outputs[:2])
    write_csv(job.outputs[2], table.all_changes())
    write_csv(job.outputs[3], mismatches)

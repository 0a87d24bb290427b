from foldwise.reconcile.stage import for_spreadsheet, reconcile_table
from foldwise.spreadsheet import write_csv
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    table = Table.load(*job.inputs)
    mismatches = reconcile_table(table, job.settings)
    table.save(*job.outputs[:2])
    for path, frame in zip(job.outputs[2:], (for_spreadsheet(table), table.all_changes(), mismatches)):
        write_csv(path, frame)

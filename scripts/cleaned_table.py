from foldwise.reconcile.stage import for_spreadsheet
from foldwise.spreadsheet import write_csv
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    write_csv(job.outputs[0], for_spreadsheet(Table.load(job.folders.reconciled)))

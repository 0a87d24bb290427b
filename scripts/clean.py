from foldwise.clean.profile import profile_table
from foldwise.clean.rows import clean_table
from foldwise.files import write_json
from foldwise.spreadsheet import write_csv
from foldwise.table import Table
from foldwise.workflow.script import current_job

with current_job() as job:
    table = Table.load(*job.inputs)
    profile, missing_by_row = profile_table(table)
    clean_table(table, job.settings["clean"], job.settings["labels"], has_graph=job.settings["has_graph"])
    table.save(*job.outputs[:2])
    write_json(job.outputs[2], profile)
    write_csv(job.outputs[3], missing_by_row)

from foldwise.read.simulate import simulate_company
from foldwise.spreadsheet import write_csv
from foldwise.workflow.script import current_job

with current_job() as job:
    company = simulate_company(*(job.settings[key] for key in ("rows", "positive_share", "signal", "seed")))
    write_csv(job.outputs[0], company.table)
    write_csv(job.outputs[1], company.messages)

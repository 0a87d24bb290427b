from foldwise.compare.leak import leak_table
from foldwise.compare.stage import load_units
from foldwise.spreadsheet import write_csv
from foldwise.study.configurations import configurations
from foldwise.workflow.script import current_job

with current_job() as job:
    planned = configurations(job.settings)
    paired = [body for name, body in planned.items() if job.folders.evaluation(name, leaky=True)[0] in job.inputs]
    write_csv(job.outputs[0], leak_table(job.folders, paired, load_units(job.folders)))

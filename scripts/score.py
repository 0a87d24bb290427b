from pathlib import Path

from foldwise.model.store import load_own_model
from foldwise.spreadsheet import write_csv
from foldwise.workflow.script import current_job

with current_job() as job:
    write_csv(job.outputs[0], load_own_model(job.folders.model).score_file(Path(job.settings["path"])))

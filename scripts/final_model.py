from foldwise.evaluate.job import Inputs
from foldwise.files import read_json
from foldwise.model.fit import fit_model
from foldwise.model.store import save_model
from foldwise.workflow.script import current_job

with current_job() as job:
    model = fit_model(Inputs.of(job.folders, job.graph), read_json(job.folders.summary), job.settings)
    save_model(model, job.folders.model)

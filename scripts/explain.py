from foldwise.evaluate.job import Inputs
from foldwise.files import read_json, write_json
from foldwise.model.explain import permutation_importance
from foldwise.workflow.script import current_job

with current_job() as job:
    winner = read_json(job.folders.summary)["winner_settings"]
    record = read_json(job.folders.evaluation(winner["name"])[1])
    inputs = Inputs.of(job.folders, job.graph)
    write_json(job.outputs[0], permutation_importance(inputs, winner, record, fast=job.settings["fast"]))

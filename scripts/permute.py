from foldwise.compare.chance import best_scores
from foldwise.evaluate.job import Inputs
from foldwise.files import read_json, write_json
from foldwise.study.configurations import configurations
from foldwise.workflow.script import current_job

with current_job() as job:
    settings, planned = job.settings, configurations(job.settings)
    records = [path for path in job.inputs if path.suffix == ".json"]
    ranked = [planned[path.stem] for path in records if read_json(path)["status"] == "ok"]
    (part, parts), total = settings["part"], settings["chance"]["permutations"] + 1
    rounds = range(part * total // parts, (part + 1) * total // parts)
    inputs = Inputs.of(job.folders, job.graph)
    write_json(job.outputs[0], best_scores(inputs, ranked, rounds, settings["metric"], fast=settings["fast"]))

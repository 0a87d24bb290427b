from foldwise.compare.chance import p_value
from foldwise.files import read_json, write_json
from foldwise.workflow.script import current_job

with current_job() as job:
    scores = [score for path in job.inputs for score in read_json(path)]
    write_json(job.outputs[0], p_value(scores, job.settings["metric"]) | {"lineage": job.settings["lineage"]})

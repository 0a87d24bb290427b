from foldwise.evaluate.feature_scores import score_features
from foldwise.evaluate.job import Inputs
from foldwise.files import write_json
from foldwise.workflow.script import current_job

with current_job() as job:
    write_json(job.outputs[0], score_features(Inputs.of(job.folders, job.graph), job.settings))

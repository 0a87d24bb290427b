from foldwise.evaluate.job import Inputs, evaluate, join_parts, load_evaluation, save_evaluation
from foldwise.workflow.script import current_job

with current_job() as job:
    if parts := [path for path in job.inputs if path.suffix == ".json"]:
        evaluation = join_parts([load_evaluation(path.with_suffix(".parquet"), path) for path in parts])
    else:
        evaluation = evaluate(Inputs.of(job.folders, job.graph), job.settings)
    save_evaluation(evaluation, job.folders.features, *job.outputs)

from dataclasses import replace

from foldwise.evaluate.evaluation import Evaluation
from foldwise.evaluate.stage import evaluate
from foldwise.features.dataset import Dataset
from foldwise.splits.folds import Layout
from foldwise.study.configuration import Configuration
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    if parts := list(zip(job.input.each("part_predictions"), job.input.each("part_records"))):
        evaluation = Evaluation.joined([Evaluation.load(predictions, record) for predictions, record in parts])
    else:
        configuration = job.record("configuration", Configuration)
        data = replace(data, leaky=job.params.get("leaky", False))
        evaluation = evaluate(configuration, data, layout, job.input["splits"], job.study, *job.part)
    evaluation.save(job.output["predictions"], job.output["record"], data.ids)

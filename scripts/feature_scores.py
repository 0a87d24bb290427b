from foldwise.arrays import write_frame
from foldwise.evaluate.feature_scores import score_features
from foldwise.features.dataset import Dataset
from foldwise.splits.store import read_splits
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, splits = Dataset.load(job.input["features"], job.input.optional("graph")), read_splits(job.input["splits"])
    scores = score_features(data, splits, k=job.params["k"], indicator=job.study.impute.marks_gaps, fast=job.study.fast)
    write_frame(job.output["scores"], scores)

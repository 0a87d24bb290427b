from foldwise.arrays import write_frame
from foldwise.compare.summary import Summary
from foldwise.evaluate.evaluation import JobRecord
from foldwise.evaluate.learner import Learner
from foldwise.features.dataset import Dataset
from foldwise.files import read_record
from foldwise.model.explain import permutation_importance
from foldwise.splits.folds import Layout
from foldwise.splits.store import read_splits
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    winner = read_record(job.input["summary"], Summary).winner_settings
    record = read_record(job.input.by_configuration("records")[winner.name], JobRecord)
    learner = Learner(winner, data, layout, fast=job.study.fast)
    splits = read_splits(job.input["splits"], winner.selection.name)
    write_frame(job.output["importance"], permutation_importance(learner, splits, record))

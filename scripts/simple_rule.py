from foldwise.baseline.stage import cross_validate_rule
from foldwise.features.dataset import Dataset
from foldwise.splits.store import ALL_ROWS, read_splits
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data = Dataset.load(job.input["features"], job.input.optional("graph"))
    cross_validate_rule(data, read_splits(job.input["splits"], ALL_ROWS)).save(job.output["evaluation"])

from foldwise.features.dataset import Dataset
from foldwise.files import write_json
from foldwise.splits.folds import Layout
from foldwise.splits.stage import sizes_of
from foldwise.study.search import study_selections
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data = Dataset.load(job.input["features"])
    for selection in study_selections(job.study).values():
        data.facts.positions(selection)  # Raises a Problem for a column that is no feature.
    write_json(job.output["sizes"], sizes_of(data, Layout.load(job.input["layout"])))

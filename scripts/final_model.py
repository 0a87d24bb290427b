from foldwise.compare.summary import Summary
from foldwise.features.dataset import Dataset
from foldwise.files import read_record
from foldwise.model.fit import fit_model
from foldwise.model.store import save_model
from foldwise.splits.folds import Layout
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    summary = read_record(job.input["summary"], Summary)
    save_model(fit_model(data, layout, summary, job.study), job.output["model"])

from foldwise.arrays import write_frame
from foldwise.compare.summary import Summary
from foldwise.features.dataset import Dataset
from foldwise.files import read_record
from foldwise.model.fit import fit_model
from foldwise.model.points import scorecard_of
from foldwise.model.store import save_model
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.splits.folds import Layout
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    table, summary = load_table(job.input["table"], ReconciledFacts), read_record(job.input["summary"], Summary)
    model = fit_model(table, data, layout, summary, job.study)
    save_model(model, job.output["model"])
    if csv := job.output.optional("scorecard_csv"):
        scorecard = scorecard_of(model)
        write_frame(job.output["scorecard"], scorecard)
        write_csv(csv, scorecard)

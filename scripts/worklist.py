from foldwise.model.store import load_own_model
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    table = load_table(job.input["table"], ReconciledFacts)
    write_csv(job.output["csv"], load_own_model(job.input["model"]).worklist(table))

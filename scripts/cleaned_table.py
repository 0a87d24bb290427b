from foldwise.reconcile.stage import ReconciledFacts, for_spreadsheet
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    write_csv(job.output["csv"], for_spreadsheet(load_table(job.input["table"], ReconciledFacts)))

from foldwise.arrays import write_frame
from foldwise.clean.stage import CleanFacts
from foldwise.reconcile.stage import reconcile_table
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    table, mismatches = reconcile_table(load_table(job.input["table"], CleanFacts, job.input["changes"]), job.study)
    table.save(job.output["table"], job.output["changes"])
    write_frame(job.output["mismatches"], mismatches)
    write_csv(job.output["changes_csv"], table.all_changes())
    write_csv(job.output["mismatches_csv"], mismatches)

from foldwise.clean.profile import profile_table
from foldwise.clean.stage import clean_table
from foldwise.files import write_json
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.table_facts import TableFacts
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    table = load_table(job.input["table"], TableFacts, job.input["changes"])
    clean_table(table, job.study).save(job.output["table"], job.output["changes"])
    profile, missing_by_row = profile_table(table)
    write_json(job.output["profile"], profile)
    write_csv(job.output["missing_by_row"], missing_by_row)

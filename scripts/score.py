from foldwise.model.store import load_own_model
from foldwise.spreadsheet import write_csv
from foldwise.workflow.job import Job
from foldwise.workflow.sources import Source


def main(job: Job) -> None:
    with job.record("file", Source).unchanged() as path:
        scored = load_own_model(job.input["model"]).score_file(path, accept_changes=job.study.accept_changes)
    write_csv(job.output["csv"], scored)

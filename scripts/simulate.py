from foldwise.read.simulate import simulate_company
from foldwise.spreadsheet import write_csv
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    settings = job.study.simulate
    assert settings is not None
    company = simulate_company(settings.rows, settings.positive_share, settings.signal, settings.seed)
    write_csv(job.output["table"], company.table)
    write_csv(job.output["messages"], company.messages)

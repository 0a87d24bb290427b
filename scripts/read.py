from foldwise.columns.typed import read_table
from foldwise.workflow.job import Job
from foldwise.workflow.sources import Source


def main(job: Job) -> None:
    source = job.record("file", Source)
    with source.unchanged() as path:
        table = read_table(path, job.study.data, job.mirror)
    table = table.with_facts(table.facts.model_copy(update={"checksum": source.checksum}))
    table.save(job.output["table"], job.output["changes"])

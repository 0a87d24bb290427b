import vl_convert

from foldwise.files import write_text
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    write_text(job.output["library"], vl_convert.javascript_bundle())  # type: ignore[call-arg]

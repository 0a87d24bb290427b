import vl_convert

from foldwise.files import write_text
from foldwise.workflow.script import current_job

with current_job() as job:
    write_text(job.outputs[0], vl_convert.javascript_bundle())  # type: ignore[call-arg]

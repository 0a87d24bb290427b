from foldwise.evaluate.job import Inputs
from foldwise.files import read_json
from foldwise.model.course import write_course_pickles
from foldwise.workflow.script import current_job

with current_job() as job:
    print(write_course_pickles(Inputs.of(job.folders, job.graph), read_json(job.folders.summary), *job.outputs))

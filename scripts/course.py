from foldwise.arrays import read_frame
from foldwise.compare.summary import Summary
from foldwise.features.dataset import Dataset
from foldwise.files import read_record, write_bytes, write_text
from foldwise.model.course import course_files
from foldwise.splits.folds import Layout
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    summary, comparison = read_record(job.input["summary"], Summary), read_frame(job.input["comparison"])
    files = course_files(data, layout, summary, comparison, job.study)
    write_bytes(job.output["classifier"], files.classifier)
    write_bytes(job.output["dataset"], files.dataset)
    write_bytes(job.output["feature_list"], files.feature_list)
    write_text(job.output["testers_output"], files.testers_output)

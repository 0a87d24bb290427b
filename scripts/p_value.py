from foldwise.compare.chance import chance_test
from foldwise.files import read_json, write_json
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    scores = [score for path in job.input.each("scores") for score in read_json(path)]
    write_json(job.output["chance"], chance_test(scores, job.study.ranking.metric, job.params["lineage"]))

from foldwise.compare.chance import best_scores
from foldwise.evaluate.evaluation import JobRecord
from foldwise.features.dataset import Dataset
from foldwise.files import read_record, write_json
from foldwise.splits.folds import Layout
from foldwise.study.search import configurations
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    data, layout = Dataset.load(job.input["features"], job.input.optional("graph")), Layout.load(job.input["layout"])
    planned, records = configurations(job.study), job.input.by_configuration("records")
    ranked = [planned[name] for name, path in records.items() if read_record(path, JobRecord).status == "ok"]
    part, parts = job.part
    total = job.study.chance.permutations + 1
    rounds = range(part * total // parts, (part + 1) * total // parts)
    write_json(job.output["scores"], best_scores(ranked, data, layout, rounds, job.study))

from foldwise.arrays import write_frame
from foldwise.compare.leak import leak_table
from foldwise.evaluate.evaluation import Evaluation
from foldwise.spreadsheet import write_csv
from foldwise.study.search import configurations
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    planned = configurations(job.study)
    predictions, records, leaky_predictions, leaky_records = map(
        job.input.by_configuration, ("predictions", "records", "leaky_predictions", "leaky_records")
    )
    pairs = (
        (planned[name], Evaluation.load(predictions[name], records[name]), Evaluation.load(path, leaky_records[name]))
        for name, path in leaky_predictions.items()
    )
    table = leak_table(pairs)
    write_csv(job.output["csv"], table)
    write_frame(job.output["table"], table)

from pathlib import Path

from foldwise.arrays import read_frame, write_frame
from foldwise.baseline.stage import RuleEvaluation
from foldwise.compare.history import read_history
from foldwise.compare.pages import last_screen, markdown_page
from foldwise.compare.stage import compare
from foldwise.evaluate.evaluation import Evaluation
from foldwise.features.dataset import Dataset
from foldwise.files import write_json, write_text
from foldwise.splits.folds import Layout
from foldwise.spreadsheet import write_csv
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    predictions, records = job.input.by_configuration("predictions"), job.input.by_configuration("records")
    history, history_csv = Path(job.params["history"]), Path(job.params["history_csv"])
    found = compare(
        lambda name: Evaluation.load(predictions[name], records[name]),
        RuleEvaluation.load(job.input["simple_rule"]),
        Dataset.load(job.input["features"]),
        Layout.load(job.input["layout"]),
        read_frame(job.input["feature_scores"]),
        read_history(history, history_csv),
        job.study,
    )
    write_json(history, found.history)
    write_csv(history_csv, found.history.table())
    job.kept_up.extend([history, history_csv])
    write_json(job.output["summary"], found.summary)
    write_csv(job.output["comparison_csv"], found.table)
    write_text(job.output["comparison_md"], markdown_page(found.summary, found.table))
    write_csv(job.output["best_csv"], found.table.query("status == 'ok'").drop_duplicates("classifier"))
    write_csv(job.output["tuning_csv"], found.tuning)
    write_csv(job.output["feature_scores_csv"], found.features)
    if tuned := job.output.optional("tuned"):
        write_text(tuned, found.tuned_study)
    write_frame(job.output["comparison"], found.table)
    write_frame(job.output["held_out"], found.held_out)
    write_frame(job.output["tuning"], found.tuning)
    write_frame(job.output["feature_table"], found.features)
    write_text(job.output["last_screen"], last_screen(found.summary, found.table))

from foldwise.arrays import read_facts, read_frame
from foldwise.clean.profile import Profile
from foldwise.compare.chance import ChanceTest
from foldwise.compare.summary import Summary
from foldwise.features.dataset import FeatureFacts
from foldwise.features.ratios import with_ratios
from foldwise.files import read_record, write_text
from foldwise.reconcile.stage import ReconciledFacts
from foldwise.report.html import Findings, make_report
from foldwise.spreadsheet import write_csv
from foldwise.table import load_table
from foldwise.workflow.job import Job


def main(job: Job) -> None:
    summary = read_record(job.input["summary"], Summary)
    chance, leak, scorecard = map(job.input.optional, ("chance", "leak", "scorecard"))
    table = load_table(job.input["table"], ReconciledFacts, job.input["changes"])
    findings = Findings(
        summary=summary,
        profile=read_record(job.input["profile"], Profile),
        chance=read_record(chance, ChanceTest) if chance else None,
        table=with_ratios(table, read_facts(job.input["features"], FeatureFacts).ratios),
        mismatches=read_frame(job.input["mismatches"]),
        comparison=read_frame(job.input["comparison"]),
        tuning=read_frame(job.input["tuning"]),
        feature_scores=read_frame(job.input["feature_table"]),
        leak=read_frame(leak) if leak else None,
        predictions=read_frame(job.input["held_out"]),
        scorecard=read_frame(scorecard) if scorecard else None,
        importance=read_frame(job.input["importance"]),
    )
    study_keys = job.study.model_dump(mode="json", exclude_none=True, warnings=False)
    report = make_report(findings, study_keys, job.input["library"].read_text("utf-8"))
    for name, svg in report.figures.items():
        write_text(job.output["figures"] / f"{name}.svg", svg)
    write_csv(job.output["flag_rates"], report.flag_rates)
    write_text(job.output["page"], report.page)

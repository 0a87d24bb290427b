"""Other people's tables, as they saved them, with only the lines that the messages ask for."""

import json

import pytest
import yaml
from helpers import Stages, foldwise

from foldwise.messages import Problem

PATTERN = r"^(.+)[-_./#:][^-_./#:]+$"
EDGES = "email-Eu-core.txt"
# File: label, rows, positives, and what each message asks for in turn.
TABLES = {
    "audit_risk.csv": ("Risk", 776, 305, [("data", "exclude", ["Audit_Risk"])]),
    "insurance_claims.csv": ("fraud_reported", 1000, 247, []),
    "german.csv": ("column_21", 1000, 300, [("data", "positive", 2)]),
    "bank-additional.csv": ("y", 4119, 451, []),
    "Telco-Customer-Churn.csv": ("Churn", 7043, 1869, []),
    "parkinsons.data": ("status", 195, 147, [("validation", "group_pattern", PATTERN)]),
    "titanic3.xls": ("survived", 1309, 500, []),
    "mammography.csv": ("column_7", 11183, 260, [("data", "positive", 1)]),
    "email-Eu-core-department-labels.txt": ("column_2", 1005, 109, [("data", "positive", 4), ("graph", "path", EDGES)]),
}


def answered(file, real_data, study):
    """The study before each answer, with the key that is asked for, and last the whole study."""
    for section, key, value in TABLES[file][3]:
        yield study, key if section != "graph" else section
        value = str(real_data / "tables" / value) if value == EDGES else value
        study = study | {section: study.get(section, {}) | {key: value}}
    yield study, None


def prepared(tmp_path, real_data, file):
    for study, asked in answered(file, real_data, {"data": {"label": TABLES[file][0]}}):
        if asked:
            with pytest.raises(Problem, match=f"`{asked}"):
                Stages(tmp_path, real_data / "tables" / file, **study)
    stages = Stages(tmp_path, real_data / "tables" / file, **study)
    assert (stages.facts.rows, stages.facts.positives) == TABLES[file][1:3]
    return stages


@pytest.mark.parametrize("file", TABLES)
def test_what_each_table_is_known_to_hold(tmp_path, real_data, file):
    stages = prepared(tmp_path, real_data, file)
    if file == "audit_risk.csv":
        assert stages.mismatches.query("total == 'TOTAL'").index.tolist() == [489, 494]
        assert {("possible_leak", "Inherent_Risk"), ("words_in_numbers", "LOCATION_ID")} <= stages.warnings
        assert {"Score_B", "Score_B_2", "PROB", "Prob"} <= set(stages.features)
    elif file == "insurance_claims.csv":
        assert (stages.table.frame["authorities_contacted"] == "None").sum() == 91
        assert not {"policy_number", "incident_location"} & set(stages.features)
        assert list(stages.table.facts.rules.totals) == ["total_claim_amount"] and stages.mismatches.empty
    elif file == "Telco-Customer-Churn.csv":
        assert stages.table.frame["TotalCharges"].isna().sum() == 11 and stages.table.facts.id == "customerID"
    elif file == "parkinsons.data":
        subjects = stages.table.frame["name"].str.rsplit("_", n=1).str[0]
        assert len(stages.features) == 22
        assert not any(set(subjects[train]) & set(subjects[held_out]) for train, held_out in stages.splits)
    elif file == "titanic3.xls":
        assert ("possible_leak", "boat") in stages.warnings and "body" not in stages.features
    elif file == "mammography.csv":
        assert stages.layout.groups.max() > 11_100


@pytest.mark.slow
@pytest.mark.parametrize("file", TABLES)
def test_from_init_to_a_report(tmp_path, real_data, file):
    foldwise(tmp_path, "init", real_data / "tables" / file, "--label", TABLES[file][0], "--name", "t")
    for study, asked in answered(file, real_data, yaml.safe_load((tmp_path / "t.yaml").read_text())):
        (tmp_path / "t.yaml").write_text(yaml.safe_dump(study))
        last_line = foldwise(tmp_path, "run", "t.yaml", fails=bool(asked)).splitlines()[-1]
        assert (f"`{asked}" if asked else "Report: ") in last_line
    summary = json.loads((tmp_path / "results/t/summary.json").read_text())
    assert (summary["rows"], summary["positives"]) == TABLES[file][1:3]
    assert list(summary["configurations"]) == ["ok"] and summary["corrected"]["roc_auc"] > 0.65

"""foldwise from Python, on DataFrames."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import yaml

from foldwise.cli.run import snakemake_command
from foldwise.files import atomic, write_text
from foldwise.folders import Folders
from foldwise.messages import Problem
from foldwise.model.model import Model
from foldwise.model.store import load_model, load_own_model, save_model
from foldwise.read.cells import plain_frame
from foldwise.study.load import load_study
from foldwise.workflow.last_words import ERROR_FILE_VARIABLE

__all__ = ["Model", "Problem", "fit", "load_model", "save_model"]


def fit(table: pd.DataFrame, *, label: str, name: str, cores: int | str = "all", **keys: Any) -> Model:
    """Run a study on a DataFrame, into results/<name>/, and return its final model.

    `table` has a row for each case, and `label` names its column of outcomes. `keys` are any other study keys.
    A mistake in the study or the data raises Problem.

    >>> model = fit(claims, label="fraud", name="claims", classifiers=["lda"])
    >>> model.score(new_claims)
    """
    folders = Folders(name)
    path, study_path = folders.work / "dataframe.parquet", folders.work / "dataframe.yaml"
    study = keys | {"name": name, "data": keys.get("data", {}) | {"path": str(path), "label": label}}
    load_study(study)
    with atomic(path) as scratch:
        plain_frame(table, "The table").to_parquet(scratch)
    write_text(study_path, yaml.safe_dump(study, sort_keys=False))
    _run(snakemake_command([str(study_path), "--cores", str(cores)]))
    return load_own_model(folders.results / "model.skops")


def _run(command: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        error_file = Path(scratch, "error.txt")
        environment = os.environ | {ERROR_FILE_VARIABLE: str(error_file)}
        finished = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        if finished.returncode and error_file.exists():
            raise Problem(error_file.read_text("utf-8"))
        if finished.returncode:
            raise RuntimeError(f"Snakemake did not finish:\n{finished.stderr}")

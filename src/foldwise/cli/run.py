"""`foldwise run`: the workflow, from any folder."""

import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

from foldwise.messages import Problem, nearest
from foldwise.study.load import read_study_file
from foldwise.workflow.progress import BRIEF_VARIABLE

PACKAGE = Path(__file__).parents[1]
# Inside the package when installed from a wheel, and at the top of a checkout.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
TARGETS = ("all", "tables", "chance", "course")


def run(words: list[str], *, slurm: bool = False) -> NoReturn:
    """Become Snakemake, so that a signal meant for the run reaches it."""
    command = snakemake_command(words, slurm=slurm)
    os.execve(sys.executable, command, os.environ | {BRIEF_VARIABLE: "1"})


def snakemake_command(words: list[str], *, slurm: bool = False) -> list[str]:
    study = []
    if words and not words[0].startswith("-") and words[0] not in TARGETS:
        study, words = ["--configfile", str(find_study(words[0]))], words[1:]
    elif misplaced := [
        w for w in words if w.endswith((".yaml", ".yml")) and "=" not in w and "--configfile" not in words
    ]:
        raise Problem(f"Give the study before any option or target: foldwise run {misplaced[0]} ...")
    where = ["--cores", "all"]
    if slurm:
        if importlib.util.find_spec("snakemake_executor_plugin_slurm") is None:
            raise Problem("--slurm needs the `slurm` extra. In the checkout: pip install '.[slurm]'")
        where = ["--profile", str(WORKFLOW / "profiles" / "slurm")]
    # The user's words come last, so that their options win.
    return [sys.executable, "-P", "-m", "snakemake", *study, *where, "--snakefile", str(WORKFLOW / "Snakefile"), *words]


def find_study(name: str) -> Path:
    folder = WORKFLOW / "studies"
    bundled = {path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.yaml"))}
    bundled["simulated"] = WORKFLOW / "config.yaml"
    short = name.removeprefix("studies/").removesuffix(".yaml").replace("published-", "published/")
    path = next((path for path in (Path(name), Path(f"{name}.yaml")) if path.is_file()), bundled.get(short))
    if path is None:
        raise Problem(f"There is no study '{name}'. {nearest(name, [*map(str, Path().glob('*.yaml')), *bundled])}")
    read_study_file(path)  # Snakemake's own message for broken YAML names no line.
    return path

"""`foldwise run`: the workflow, from any folder."""

import importlib.util
import json
import os
import re
import sys
from pathlib import Path
from typing import NoReturn

from foldwise.folders import TARGETS
from foldwise.limits import check_system
from foldwise.messages import Problem, nearest
from foldwise.study.file import read_study_file
from foldwise.workflow.slurm import status_command

PACKAGE = Path(__file__).parents[1]
# Inside the package when installed from a wheel, and at the top of a checkout.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
CONFIGFILE = ("--configfile", "--configfiles")


def run(words: list[str], *, slurm: bool = False) -> NoReturn:
    """Become Snakemake, so that a signal meant for the run reaches it."""
    command = snakemake_command(words, slurm=slurm)
    os.execv(sys.executable, command)


def snakemake_command(words: list[str], *, slurm: bool = False) -> list[str]:
    """Snakemake's command, from the `words` after `foldwise run`. Raises a Problem if it cannot start."""
    check_system()
    if not os.access(".", os.W_OK) and not {"-d", "--directory"} & set(words):
        raise Problem(f"Results go in the working folder, and {Path.cwd()} is read-only. Run this in another folder.")
    studies, words = _take_studies(list(map(_nested, words)))
    study = ["--configfile", *map(str, studies)] if studies else []
    where = ["--cores", "all"]
    if slurm:
        if importlib.util.find_spec("snakemake_executor_plugin_slurm") is None:
            raise Problem("--slurm needs the `slurm` extra. In the checkout: pip install '.[slurm]'")
        if " " in sys.executable:
            raise Problem(
                f"Snakemake cannot submit jobs from {sys.prefix}, whose path has a space. Install foldwise in an "
                "environment without one."
            )
        status_command()
        where = ["--profile", str(WORKFLOW / "profiles" / "slurm")]
    # Named, or Snakemake would take any folder called `default` for it.
    profile = ["--workflow-profile", str(WORKFLOW / "profiles" / "default" / "config.yaml")]
    options = [*study, *where, *profile, "--logger", "foldwise", "--snakefile", str(WORKFLOW / "Snakefile")]
    # The user's words come last, so that their options win.
    return [sys.executable, "-P", "-m", "snakemake", *options, *words]


def _take_studies(words: list[str]) -> tuple[list[Path], list[str]]:
    """The study files that lead the command, and the other words. Snakemake would keep only the last --configfile."""
    studies = []
    if words and not words[0].startswith("-") and words[0] not in TARGETS:
        studies.append(find_study(words.pop(0)))
        while words and (_is_study(words[0]) or words[0] in CONFIGFILE):
            word = words.pop(0)
            if word not in CONFIGFILE:
                studies.append(find_study(word))
    left_to_snakemake = not studies and any(word in CONFIGFILE for word in words)
    misplaced = [word for option, word in zip(["", *words], words) if _is_study(word) and "profile" not in option]
    if misplaced and not left_to_snakemake:
        order = " ".join(map(str, [*studies, misplaced[0]]))
        raise Problem(f"Give study files before any option or target: foldwise run {order} ...")
    return studies, words


def _is_study(word: str) -> bool:
    return word.endswith((".yaml", ".yml")) and "=" not in word


def _nested(word: str) -> str:
    """Snakemake's --config takes validation={splits: 5}, and not validation.splits=5."""
    dotted = re.fullmatch(r"(\w+)\.([\w.-]+)=(.*)", word)
    if not dotted:
        return word
    value = dotted[3] if dotted[3].startswith(("[", "{")) else json.dumps(dotted[3])
    for key in reversed(dotted[2].split(".")):
        value = f"{{{key}: {value}}}"
    return f"{dotted[1]}={value}"


def find_study(name: str) -> Path:
    """The study file at this path, or else the bundled study of this name."""
    folder = WORKFLOW / "studies"
    bundled = {path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.yaml"))}
    bundled["simulated"] = WORKFLOW / "config.yaml"
    short = name.removeprefix("studies/").removesuffix(".yaml").replace("published-", "published/")
    path = next((path for path in (Path(name), Path(f"{name}.yaml")) if path.is_file()), bundled.get(short))
    if path is None:
        raise Problem(f"There is no study '{name}'. {nearest(name, [*map(str, Path().glob('*.yaml')), *bundled])}")
    read_study_file(path)  # Snakemake's own message for broken YAML names no line.
    return path

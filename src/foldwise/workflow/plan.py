"""A study as the rules see it: its files, and each rule's command and settings."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from foldwise.files import digest, read_json
from foldwise.folders import Folders
from foldwise.messages import Json, Problem
from foldwise.study.configurations import configurations, estimators_in
from foldwise.study.load import load_study, read_study_file
from foldwise.workflow.fingerprint import PACKAGE_PARENT, fingerprint
from foldwise.workflow.script import MIRROR_VARIABLE, pack
from foldwise.workflow.settings import rule_settings

BEFORE_CHANCE = ("simulate", "read", "clean", "reconcile", "graph", "features", "splits", "permute")
SMALL_MEGABYTES = 10
# Files that a rule's script reads and does not import.
RESOURCES = {"compare": "study/*.yaml", "permute": "study/*.yaml", "report": "report/page/*"}


class Plan:
    def __init__(
        self, config: Json, files: list[Path], workflow_folder: Path, targets: Callable[[], Iterable[str]]
    ) -> None:
        for path in files:
            read_study_file(Path(path))
        source = " with ".join(dict.fromkeys(map(str, files)))
        self.study = load_study(config, source)
        self.folders = Folders(Path("results", self.study["name"]))
        self.scripts, self._targets = workflow_folder / "scripts", targets
        try:
            self.configurations = configurations(self.study)
        except Problem as problem:
            raise Problem(f"{source}: {problem}") from None
        self.slices = rule_settings(self.study, self.folders)
        self._check_inputs_are_safe()
        self.graph = [self.folders.graph] if "graph" in self.study else []
        self.code = cache(self._code)
        # Snakemake reruns a rule whose text changes, so where foldwise is installed is no part of that text.
        os.environ.update(FOLDWISE_PYTHON=sys.executable, FOLDWISE_SCRIPTS=str(self.scripts))
        os.environ[MIRROR_VARIABLE] = self.study.get("mirror", "")
        if "site-packages" not in PACKAGE_PARENT.parts:
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE_PARENT), os.getenv("PYTHONPATH")]))

    @property
    def targets(self) -> set[str]:
        """Known only once the Snakefile has been read."""
        return set(map(str, self._targets()))

    def command(self, script: str) -> str:
        # -P keeps the scripts' folder off the path, where their names could hide modules.
        program = f'"$FOLDWISE_PYTHON" -P "$FOLDWISE_SCRIPTS"/{script}.py {shlex.quote(str(self.folders.root))}'
        return program + " {params.settings} {input:q} -- {output:q} > {log:q} 2>&1"

    def settings(self, script: str, modules: tuple[str, ...] = (), **more: Any) -> str:
        """One param, which changes with the rule's slice of the study and with the code that it runs."""
        return pack(self.slices.get(script, {}) | more | {"code": self.code(script, modules)})

    def log(self, name: str) -> Path:
        return self.folders.logs / f"{name}.log"

    @property
    def chance_lineage(self) -> str:
        """Stands for all that the permutation test depends on."""
        modules = estimator_modules(list(self.configurations.values()))
        return digest([self.settings(script, modules if script == "permute" else ()) for script in BEFORE_CHANCE])

    @property
    def chance_is_current(self) -> bool:
        path = self.folders.chance
        return path.exists() and read_json(path)["lineage"] == self.chance_lineage

    def chance_for_report(self, wildcards: Any) -> list[Path]:
        """The test is slow, so the report shows it when it is asked for or up to date, and never starts it."""
        return [self.folders.chance] if "chance" in self.targets or self.chance_is_current else []

    @property
    def input_megabytes(self) -> int:
        """Before the table is read, the files' size is all there is to go by."""
        return sum(path.stat().st_size for path in self._input_paths() if path.is_file()) // 10**6

    @property
    def threads(self) -> int:
        """For reading and writing the table. Fits use one each, and are divided by splits instead."""
        return min(4, 1 + self.input_megabytes // 50)

    @property
    def is_small(self) -> bool:
        """Whether the steps around the cross-validation are quicker than a cluster's queue."""
        return self.input_megabytes < SMALL_MEGABYTES

    @property
    def ends_with_comparison(self) -> bool:
        files = {str(path) for path in (*self.results(), self.folders.summary, self.folders.root / "comparison.csv")}
        return not self.targets or bool(self.targets & {"all", "tables", "chance", "course", *files})

    def results(self) -> list[Path]:
        wanted = {
            "report.html": True,
            "model.skops": True,
            "scored.csv": "score" in self.study,
            "worklist.csv": "unreviewed" in (*self.study["data"], self.study["data"].get("blank_label")),
        }
        return [self.folders.root / name for name, is_wanted in wanted.items() if is_wanted]

    def _check_inputs_are_safe(self) -> None:
        root, work = self.folders.root.resolve(), self.folders.work.resolve()
        for path in self._input_paths():
            if path.resolve().is_relative_to(root) and path.resolve().parent != work:
                raise Problem(
                    f"{path} is among this study's own results, which a run overwrites. "
                    "Copy it elsewhere, or give the study another `name`."
                )

    def _input_paths(self) -> list[Path]:
        return [Path(self.slices[rule]["path"]) for rule in ("read", "graph", "score") if self.slices[rule]]

    def _code(self, script: str, modules: tuple[str, ...]) -> str:
        resources = sorted((PACKAGE_PARENT / "foldwise").glob(RESOURCES[script])) if script in RESOURCES else []
        texts = [path.read_text("utf-8") for path in resources]
        return digest([fingerprint(self.scripts / f"{script}.py", modules), texts])


def estimator_modules(configuration: Any) -> tuple[str, ...]:
    """Where its estimators come from. scikit-learn supplies the other steps, whatever the classifier."""
    paths = [spec["estimator"].rpartition(".")[0] for spec in estimators_in(configuration)]
    return tuple(sorted({"sklearn", *(path for path in paths if path and not path.startswith("sklearn."))}))

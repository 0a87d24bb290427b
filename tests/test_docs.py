"""The docs say what the code does, and their commands run."""

import ast
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, call, claims

from docs import generate

PAGES = ["README.md", "docs/your-table.md", "docs/outputs.md", "docs/study.md", "docs/enron.md", "docs/benchmarks.md"]
# `make test` is already running. The other two take many minutes, and are shortened.
SHORTENED = {
    r"^make test.*": "",
    r"^(python -m benchmarks\.\w+).*": r"\1 --help",
    r"^foldwise run .*grid.*": r"\g<0> -n",
}


def test_the_page_of_study_keys_is_current():
    assert generate.PAGE.read_text("utf-8") == generate.page()


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def imported_names(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "a relative import would hide where it leads"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_form_of_import_is_seen():
    source = "import snakemake\ndef late():\n    from foldwise import report"
    assert list(imported_names(source)) == ["snakemake", "foldwise.report"]


def test_imports_go_the_way_that_the_architecture_page_says():
    table = (ROOT / "docs/architecture.md").read_text("utf-8").split("| Package |")[1].split("\n\n")[0]
    stages = re.findall(r"^\| `(\w+)`", table, re.MULTILINE)
    assert set(stages) == {path.parent.name for path in ROOT.glob("src/foldwise/*/__init__.py")}
    for position, stage in enumerate(stages):
        for path in (ROOT / "src/foldwise" / stage).rglob("*.py"):
            for name in imported_names(path.read_text("utf-8")):
                top, package, *_ = f"{name}.".split(".")
                assert top != "snakemake" and not (top == "foldwise" and package in stages[position + 1 :]), path


@pytest.mark.slow
def test_the_commands_run_in_a_fresh_clone(tmp_path, real_data):
    clone = tmp_path / "a clone"
    call(["git", "clone", "--quiet", str(ROOT), str(clone)], tmp_path)
    shutil.copytree(real_data / "enron", clone / "downloads/enron", copy_function=shutil.copyfile)
    table = claims().rename(columns={"x0": "injury", "x1": "age", "x2": "total"})
    table.to_excel(clone / "claims.xlsx", index=False)
    for name in ("claims.csv", "new.csv"):
        table.to_csv(clone / name, index=False)
    ends = np.random.default_rng(0).choice(table["claim_id"], (500, 2))
    pd.DataFrame(ends, columns=["from", "to"]).to_csv(clone / "contacts.csv", index=False)

    lines = []
    for page in PAGES:
        for language, code in re.findall(r"```(sh|python|yaml)\n(.*?)```", (clone / page).read_text("utf-8"), re.S):
            example = f"example_{len(lines)}.{language}"
            (clone / example).write_text(code)
            lines.append({"sh": code, "python": f"python {example}", "yaml": f"foldwise run {example}"}[language])
    script = "\n".join(lines)
    for pattern, replacement in SHORTENED.items():
        script = re.sub(pattern, replacement, script, flags=re.MULTILINE)
    output = call(["bash", "-exc", script.replace(" && ", "\n")], clone, env={"PYTHONPATH": "", "MAKEFLAGS": ""})
    assert output.count("Report: ") >= 9 and "Failed, and not ranked" not in output
    assert len(pd.read_csv(clone / "scored.csv")) == len(table)

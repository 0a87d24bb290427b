"""foldwise: find the classifier that works on a small table, and say truthfully how well it will do."""

import argparse
import importlib.metadata
import re
import sys
from pathlib import Path

from foldwise.messages import Problem

READING = {
    "sheet": "the workbook's sheet",
    "header": "the header's line number, or false",
    "separator": "the character between cells",
    "encoding": "such as cp1252 or utf-16",
    "decimal": "the decimal mark: . or ,",
    "day_first": "true if 01/02/2024 is 1 February, or false",
}
LABELS = {
    "positive": "the label's value for a positive",
    "id": "the column that names a row",
    "blank_label": "what an empty label means: negative or unreviewed",
}


def main() -> None:
    """Run the command in sys.argv. A mistake ends it with one line and exit code 1."""
    parser = _parser()
    arguments, others = parser.parse_known_args()
    if others and arguments.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        # Imported on use, so that each command pays only for its own libraries.
        if arguments.command == "run":
            from foldwise.cli.run import run

            sys.exit(run(others, slurm=arguments.slurm))
        elif arguments.command == "init":
            from foldwise.cli.init import init

            data = {"path": arguments.file, "label": arguments.label} | _given(arguments, READING | LABELS)
            print(init(data, arguments.name, arguments.output))
        else:
            print(_score(arguments))
    except Problem as problem:
        sys.exit(f"Error: {_with_options(str(problem))}")
    except OSError as error:
        sys.exit(f"Error: {error}")


def _with_options(message: str) -> str:
    """`init` and `score` have no study file yet, and take its keys for reading as options."""
    keys = "|".join(READING)
    return re.sub(rf"`({keys}): (.*?)` under `data:`", lambda key: f"--{key[1].replace('_', '-')} {key[2]}", message)


def _score(arguments: argparse.Namespace) -> str:
    from foldwise.cli.output import check_output
    from foldwise.model.store import load_model
    from foldwise.spreadsheet import write_csv

    check_output(arguments.output, [Path(arguments.file), arguments.model])
    sys.path.append(str(Path.cwd()))  # For a trusted estimator of the user's own.
    model = load_model(arguments.model, trust=arguments.trust, any_version=arguments.any_version)
    scored = model.score_file(arguments.file, accept_changes=arguments.accept_changes, **_given(arguments, READING))
    if arguments.output.suffix.lower() == ".xlsx":
        from foldwise.xlsx import write_xlsx

        write_xlsx(arguments.output, scored)
    else:
        write_csv(arguments.output, scored)
    noted = scored["note"][scored["note"] != ""]
    caution = f"\nRows with a note: {len(noted):,}. The first: {noted.iloc[0]}" if len(noted) else ""
    return f"Flagged {scored['prediction'].sum():,} of {len(scored):,} rows: {arguments.output}{caution}"


def _given(arguments: argparse.Namespace, options: dict[str, str]) -> dict[str, str]:
    return {key: value for key in options if (value := getattr(arguments, key)) is not None}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="foldwise", description=__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=importlib.metadata.version("foldwise"))
    commands = parser.add_subparsers(dest="command", required=True)

    init = commands.add_parser("init", help="write a study file for a table")
    init.add_argument("file", help="the table: CSV, Excel, Parquet, ARFF, Stata, SPSS or SAS")
    init.add_argument("--label", required=True, help="the column to predict")
    init.add_argument("--name", help="the study's name (default: the file's)")
    init.add_argument("-o", "--output", type=Path, help="the study file to write (default: NAME.yaml)")

    run = commands.add_parser(
        "run",
        help="run a study",
        usage="foldwise run [STUDY [OVERRIDES.yaml]] [TARGET] [--slurm] [Snakemake's options]",
        description="STUDY is a file, or a bundled study such as enron; without it, a simulated company is used. "
        "TARGET is all (the default), tables, chance or course.",
        allow_abbrev=False,
    )
    run.add_argument("--slurm", action="store_true", help="submit the jobs to Slurm")

    score = commands.add_parser("score", help="score new rows with a saved model")
    score.add_argument("model", type=Path, help="a study's model.skops")
    score.add_argument("file", help="the new rows, with the columns of the study's table")
    score.add_argument(
        "-o", "--output", type=Path, default=Path("scored.csv"), help="CSV or xlsx (default: scored.csv)"
    )
    score.add_argument(
        "--accept-changes", action="store_true", help="score although a column is not as it was in training"
    )
    score.add_argument("--trust", action="append", default=[], metavar="TYPE", help="a type that the model may hold")
    score.add_argument("--any-version", action="store_true", help="accept a model from another scikit-learn version")

    for command, options in ((init, LABELS | READING), (score, READING)):
        for key, text in options.items():
            command.add_argument(f"--{key.replace('_', '-')}", help=text)
    return parser

"""Read the files of Stata, SPSS and SAS, with their value labels and declared missing codes."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from foldwise.limits import check_shape, check_text_size
from foldwise.messages import Problem, study_line
from foldwise.read.declared import Declared
from foldwise.read.missing import UNKNOWN

PROGRAMS = {"dta": "Stata", "sav": "SPSS", "por": "SPSS", "sas7bdat": "SAS", "xport": "SAS"}


def read_statistical(path: Path, form: str, encoding: str, section: str) -> tuple[pd.DataFrame, dict[str, Declared]]:
    """The table in a file of this `form`, and its categories: the columns whose values all have a label.

    Values that the file declares missing are NaN. SAS keeps its labels in a catalogue beside the file.
    """
    program = PROGRAMS[form]
    try:
        import pyreadstat
    except ImportError:
        raise Problem(
            f"{path} is a {program} file. To read it, run in the checkout: pip install '.[stats]'. Or export it as CSV."
        ) from None
    read = getattr(pyreadstat, f"read_{form}")
    # These files name their own encoding, so only one that is not the default overrides it.
    stated = {} if encoding == "utf-8" or form == "por" else {"encoding": encoding}
    try:
        _, about = read(str(path), metadataonly=True, **stated)
        check_shape(path, about.number_rows or 0, about.number_columns)
        frame, about = read(str(path), **stated)
        labels = about.variable_value_labels
        catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        if program == "SAS" and (catalogue := next(filter(Path.is_file, catalogues), None)):
            formats = pyreadstat.read_sas7bcat(str(catalogue), stated.get("encoding"))[1].value_labels
            labels = {name: formats[key] for name, key in about.variable_to_label.items() if key in formats}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise Problem(
            f"{path} cannot be read as a {program} file ({error}). Save it again, or state the encoding of its text, "
            f"as in {study_line(f'{section}.encoding', 'cp1252')}."
        ) from None
    declared, size = {}, 0
    for name, names in labels.items():
        present = frame[name].dropna()
        if present[present != ""].isin(list(names)).all():
            levels = _levels(names)
            size += len(frame) * max(map(len, levels.values()), default=0)
            check_text_size(path, size)
            frame[name] = frame[name].map(levels)
            declared[name] = Declared("category", {str(code).removesuffix(".0"): levels[code] for code in levels})
        else:
            # A measurement, with labels for the ends of its scale or for codes such as 99, Refused.
            unknown = [code for code, label in names.items() if UNKNOWN.fullmatch(label.strip())]
            frame[name] = frame[name].mask(frame[name].isin([code for code in unknown if code != 0]))
    return frame, declared


def _levels(names: Mapping[object, str]) -> dict[object, str]:
    """Two codes with one label stay two levels."""
    counts = Counter(label.strip() for label in names.values())
    return {
        code: label.strip() if label.strip() and counts[label.strip()] == 1 else f"{label} ({code})".strip()
        for code, label in names.items()
    }

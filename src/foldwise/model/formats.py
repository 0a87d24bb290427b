"""Bring the facts of a model that was saved in an earlier format up to date."""

import json

from foldwise.model.facts import ModelFacts
from foldwise.table_facts import FileFormat, Written

FORMAT = 2


def facts_of(about: str, saved_format: int) -> ModelFacts:
    """The facts in a model file's `about`."""
    if saved_format == 1:
        about = _from_format_1(about)
    return ModelFacts.model_validate_json(about)


def _from_format_1(about: str) -> str:
    """It knew the file's conventions, but no column's unit or blanks. Years of two digits turned at 69."""
    facts = json.loads(about)
    found = FileFormat.model_validate(facts["layout"])
    written = Written(
        decimal=found.decimal, had_limits_as_gaps=True, day_first=found.day_first, last_year=2068, had_utc_times=True
    )
    return json.dumps(facts | {"written": dict.fromkeys(facts["types"], written.model_dump(mode="json"))})

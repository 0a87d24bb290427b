"""The warning about tries on this data that the correction knows nothing of."""

import json

from foldwise.compare.history import History, Try
from foldwise.messages import Note, listing, warning


def history_warnings(history: History, current: list[Try], *, has_gaps: bool, was_picked: bool) -> list[Note]:
    """One warning if the `history` has configurations or validations on this data that the `current` tries lack.

    `has_gaps` says whether any feature has a missing value, and `was_picked` is false for a blend shipped by default.
    """
    earlier = [one for one in history.tries if one.data == current[0].data]
    kept = {_model_of(one, has_gaps) for one in current}
    # Results of format 1 had no blend, so none of their configurations was ever its rival.
    names = {_model_of(one, has_gaps): one.configuration for one in earlier if was_picked or one.format > 1}
    removed = [name for model, name in names.items() if model not in kept]
    validations = dict.fromkeys(filter(None, (_other_validation(one, current[0]) for one in earlier)))

    left_out = []
    if removed:
        left_out.append(
            f"{_counted(len(removed), 'configuration')} run on this data and since removed or changed "
            f"({listing(dict.fromkeys(removed), 3)})"
        )
    if validations:
        left_out.append(f"{_counted(len(validations), 'other way')} of validating it ({listing(validations, 3)})")
    if not left_out:
        return []
    message = f"The correction leaves out {', and '.join(left_out)}, so it may be too small. See history.csv."
    if validations:
        message += " Do not keep the splits that score best: more `validation.repeats` average their luck."
    return [warning("removed_configurations", message)]


def _model_of(one: Try, has_gaps: bool) -> str:
    """Equal for tries that fit the same model. Without gaps, marking them changes nothing."""
    settings = {key: value for key, value in one.settings.items() if has_gaps or key != "indicator"}
    return json.dumps(settings, sort_keys=True)


def _other_validation(one: Try, current: Try) -> str:
    """How the try's splits differ from the current ones, in words. Empty if they do not."""
    keys = sorted((one.validation.keys() | current.validation.keys()) - {"count"})
    differences = [
        f"{key} {one.validation[key]}" if key in one.validation else f"no {key}"
        for key in keys
        if one.validation.get(key) != current.validation.get(key)
    ]
    if one.rows not in (None, current.rows):
        differences.append(f"{one.rows:,} rows")
    return " and ".join(differences)


def _counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count} {thing}s"

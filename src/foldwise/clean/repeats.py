"""Recognise the further rows of a record, which REDCap and joined exports write under it without a label."""

import numpy as np
import pandas as pd

USUALLY = 0.9


def further_rows(ids: pd.Series, labels: pd.Series, cells: pd.DataFrame) -> np.ndarray:
    """Which rows have no label, share their id with a record, and leave most of a record's columns blank.

    `cells` are the columns that could be features. A vendor's unreviewed invoices are whole rows, and do not count.
    """
    is_labelled = labels.notna().to_numpy()
    if is_labelled.all():
        return ~is_labelled
    shares_id = ~is_labelled & ids.duplicated(keep=False).to_numpy()
    if not shares_id.any() or not is_labelled.any():
        return np.zeros(len(ids), bool)
    is_filled = cells.notna().to_numpy()
    usual = is_filled[is_labelled].mean(axis=0) >= USUALLY
    if not usual.any():
        return np.zeros(len(ids), bool)
    is_record = is_labelled | (is_filled[:, usual].mean(axis=1) > 0.5)
    found = shares_id & ~is_record & ids.isin(ids[is_record]).to_numpy()
    # In such an export, hardly any id has two whole rows.
    return found if ids[is_record].duplicated().sum() <= (1 - USUALLY) * found.sum() else np.zeros(len(ids), bool)

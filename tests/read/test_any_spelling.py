"""Random tables, written in random ordinary spellings, give the same values and the same scores."""

import random

import numpy as np
import pandas as pd
import pytest
from helpers import SMALL, Stages

ROWS = 60
GERMAN = str.maketrans(".,", ",.")
NUMBERS = [
    "{:.2f}".format,
    "{:,.2f}".format,
    "{:+.4f}".format,
    "{:.9e}".format,
    " {:.2f} ".format,
    "{:,.2f} USD".format,
    lambda value: f"${value:,.2f}" if value >= 0 else f"(${-value:,.2f})",
    lambda value: f"{value:.2f}" if value >= 0 else f"'{value:.2f}",
    lambda value: f"{value:.2f}" if value >= 0 else f"{-value:.2f}-",
]
DATES = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%y",
    "%d%b%Y",
    "%b %d, %Y",
    "%d-%b-%y",
    "%Y-%m-%dT00:00:00",
    "%Y%m%d",
]
ANSWERS = [("no", "yes"), ("N", "Y"), ("FALSE", "TRUE"), ("0", "1"), ("0.0", "1.0")]
GAPS = ["", "NA", "N/A", ".", "?", "NULL", "-", " "]


def random_table(seed):
    lots = np.random.default_rng(seed)
    fraud = lots.permutation(ROWS) < 20
    table = pd.DataFrame({"claim_id": lots.permutation(900_000)[:ROWS] + 100_000})
    for name in ("paid", "change"):
        values = ((lots.normal(size=ROWS) + fraud) * 10.0 ** lots.integers(0, 6)).round(2)
        table[name] = np.where(lots.random(ROWS) < 0.1, np.nan, values)
    table["claim_date"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(lots.integers(0, 900, ROWS), "D")
    table["region"] = lots.choice(["North", "São Paulo", 'The "Old", Town'], ROWS)
    table["urgent"] = lots.random(ROWS) < 0.5
    return table.assign(fraud=fraud)


def written(table, lots, folder):
    text, is_german = table.astype(object), lots.random() < 0.3
    text["claim_id"] = table["claim_id"].map(lots.choice(["{}", "{}.0", "{:,}"]).format)
    for name in ("paid", "change"):
        spelt = table[name].map(lots.choice(NUMBERS), na_action="ignore")
        text[name] = (spelt.str.translate(GERMAN) if is_german else spelt).fillna(lots.choice(GAPS))
    text["claim_date"] = table["claim_date"].dt.strftime(lots.choice(DATES))
    text["region"] = [lots.choice([str, str, str.upper, " {} ".format])(cell) for cell in table["region"]]
    for name in ("urgent", "fraud"):
        text[name] = table[name].map(dict(zip([False, True], lots.choice(ANSWERS))))
    text = text[lots.sample(list(text), text.shape[1])]
    path, form = folder / "saved", lots.choice(["csv", "csv", "csv", "xlsx", "html", "parquet"])
    if form == "csv":
        content = lots.choice(["", "\ufeff", "All claims\n\n"]) + text.to_csv(sep=lots.choice(",;\t|"), index=False)
        path.write_text(content, encoding="utf-8", newline=lots.choice(["\n", "\r\n"]))
    elif form == "xlsx":
        with path.open("wb") as stream:
            text.to_excel(stream, startrow=lots.randint(0, 2), index=False)
    elif form == "html":
        text.to_html(path, index=False, encoding="utf-8")
    else:
        text.to_parquet(path)
    return path


@pytest.mark.parametrize("seed", range(6))
def test_values_and_scores_do_not_depend_on_the_spelling(tmp_path, seed):
    table, lots = random_table(seed), random.Random(seed)
    keys = SMALL | {"classifiers": ["lda"]}
    stages = Stages(tmp_path, written(table, lots, tmp_path), **keys)
    frame = stages.table.frame
    np.testing.assert_allclose(frame[["paid", "change"]], table[["paid", "change"]])
    assert frame["claim_date"].tolist() == table["claim_date"].tolist()
    assert frame["region"].str.upper().tolist() == table["region"].str.upper().tolist()
    model = stages.model()
    (tmp_path / "plain").mkdir()
    expected = Stages(tmp_path / "plain", table, **keys).model().score(table, reasons=False)
    for _ in range(5):
        scored = model.score_file(written(table, lots, tmp_path))
        assert scored["id"].tolist() == expected["id"].tolist()
        np.testing.assert_allclose(scored["score"], expected["score"], atol=1e-6)

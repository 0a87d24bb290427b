"""A simulated company with known answers, for a first run, tests and benchmarks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

# Column: (typical amount, share of people who have it, whether positives have more of it).
PAYMENTS = {
    "salary": (250_000, 0.9, False),
    "bonus": (700_000, 0.8, True),
    "long_term_incentive": (400_000, 0.5, False),
    "deferred_income": (-300_000, 0.35, False),
    "deferral_payments": (500_000, 0.3, False),
    "loan_advances": (2_000_000, 0.03, False),
    "other": (50_000, 0.65, False),
    "expenses": (40_000, 0.85, True),
    "director_fees": (100_000, 0.1, False),
}
STOCK = {
    "exercised_stock_options": (1_200_000, 0.8, True),
    "restricted_stock": (450_000, 0.75, False),
    "restricted_stock_deferred": (-150_000, 0.12, False),
}
TOTALS = {"total_payments": PAYMENTS, "total_stock_value": STOCK}
MONEY = [name for total, parts in TOTALS.items() for name in (*parts, total)]
MESSAGES_PER_PERSON = 12


@dataclass
class Company:
    table: pd.DataFrame  # As typed: with the sum row and the shifted row.
    truth: pd.DataFrame  # The people as they should have been typed.
    messages: pd.DataFrame
    shifted: str


def simulate_company(rows: int = 146, positive_share: float = 0.125, signal: float = 1.0, seed: int = 0) -> Company:
    random = np.random.default_rng(seed)
    positive = random.permutation(rows) < max(1, round(rows * positive_share))
    numbers = np.char.zfill(np.arange(1, rows + 1).astype(str), len(str(rows)))
    truth = pd.DataFrame({"name": np.char.add("PERSON ", numbers), "poi": positive})
    shifted = int(random.integers(rows))
    for total, parts in TOTALS.items():
        for name, (typical, share, planted) in parts.items():
            amounts = typical * np.exp(0.7 * (random.normal(size=rows) + planted * signal * positive))
            paid = random.random(rows) < share
            paid[shifted] |= share > 0.5
            truth[name] = np.where(paid, amounts.round(), np.nan)
        truth[total] = truth[list(parts)].sum(axis=1, min_count=1)
    truth["email_address"] = pd.Series(np.char.add(np.char.add("p", numbers), "@example.com"))
    truth["email_address"] = truth["email_address"].where(random.random(rows) < 0.85)
    messages = _messages(truth, signal, random)
    truth = truth.join(_leaky_counts(truth, messages), on="email_address")

    # Only a row whose first cell is empty can slip to the left without losing a value.
    truth.loc[shifted, "total_payments"] -= truth.loc[shifted, "salary"]
    truth.loc[shifted, "salary"] = np.nan
    table = truth.astype({"poi": object})
    table.loc[shifted, MONEY] = np.roll(truth.loc[shifted, MONEY].to_numpy(float), -1)
    table.loc[rows] = pd.Series({"name": "TOTAL", "poi": False, **truth[MONEY].sum()})
    return Company(table, truth, messages, truth.loc[shifted, "name"])


def _messages(people: pd.DataFrame, signal: float, random: np.random.Generator) -> pd.DataFrame:
    """Each message has one to three recipients, and positives write to each other more often."""
    people = people.dropna(subset="email_address")
    addresses, positive = people["email_address"].to_numpy(), people["poi"].to_numpy()
    count = MESSAGES_PER_PERSON * len(people)
    message = np.repeat(np.arange(count), random.integers(1, 4, count))
    sender = random.integers(len(people), size=count)[message]
    recipient = random.integers(len(people), size=len(message))
    inside = positive[sender] & (random.random(len(message)) < 1 - np.exp(-0.08 * signal))
    recipient[inside] = random.choice(np.flatnonzero(positive), inside.sum())
    edges = pd.DataFrame({"message": message, "from": addresses[sender], "to": addresses[recipient]})
    return edges[sender != recipient].drop_duplicates(ignore_index=True)


def _leaky_counts(people: pd.DataFrame, messages: pd.DataFrame) -> pd.DataFrame:
    """Email counts made with every label known, as a careless analyst would."""
    positives = people.loc[people["poi"], "email_address"].dropna()
    to_positive = messages["to"].isin(positives)
    shared = to_positive.groupby(messages["message"]).transform("sum") > to_positive
    counts = {
        "to_messages": messages.groupby("to").size(),
        "from_messages": messages.groupby("from")["message"].nunique(),
        "from_poi_to_this_person": messages[messages["from"].isin(positives)].groupby("to").size(),
        "from_this_person_to_poi": messages[to_positive].groupby("from")["message"].nunique(),
        "shared_receipt_with_poi": messages[shared].groupby("to").size(),
    }
    return pd.DataFrame(counts).fillna(0).astype(float)

"""A model in a few lines."""

from foldwise.compare.verdict import with_interval
from foldwise.messages import listing, printable
from foldwise.model.facts import ModelFacts


def described(facts: ModelFacts, needed: list[str]) -> str:
    """What it predicts, from which `needed` columns, and how well."""
    lines = [
        f"foldwise model '{facts.name}': {facts.winner}",
        f"  Predicts   {facts.label} = {facts.positive}",
        f"  From       {listing(needed, 6)}",
    ]
    if facts.decision and facts.decision.cut:
        lines.append(f"  Flags      from a probability of {facts.decision.cut.probability:.2g}")
    metrics = {"precision": "Precision", "recall": "Recall", "f1": "F1", "roc_auc": "ROC AUC"}
    lines += [f"  {name:<10} {with_interval(facts, metric)}" for metric, name in metrics.items()]
    return "\n".join(map(printable, lines))

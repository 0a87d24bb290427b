"""The cleaning stage as a whole."""

from foldwise.clean.gaps import written_with_gaps
from foldwise.clean.labels import settle_labels
from foldwise.clean.rows import only_records
from foldwise.study.study import Study
from foldwise.table import Table
from foldwise.table_facts import TableFacts


class CleanFacts(TableFacts):
    positive: str  # The positive class, as the file spells it.


def clean_table(table: Table[TableFacts], study: Study) -> Table[CleanFacts]:
    """The table's records, corrected, with a LABEL for each. Raises a Problem if the label is open to doubt."""
    table = only_records(table, study.clean, has_graph=study.graph is not None)
    positive = settle_labels(table, study.data)
    facts = table.facts.model_copy(update={"written": written_with_gaps(table)})
    return table.with_facts(CleanFacts(**dict(facts), positive=positive))

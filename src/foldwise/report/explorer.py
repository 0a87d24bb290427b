"""The rows behind the report's data explorer."""

import json

from foldwise.columns.registry import IN_FILES
from foldwise.report.charts import Json
from foldwise.table import ID, LABEL, Table
from foldwise.table_facts import TableFacts

MOST_ROWS, MOST_CELLS = 5000, 250_000
CLASSES = {1: "positive", 0: "negative", -1: "unreviewed"}


def explorer_data(table: Table[TableFacts]) -> Json:
    """Each row's id, class and values. Of a large table, a random sample, so that the classes keep their shares."""
    names = table.of_type(*IN_FILES)
    most = min(MOST_ROWS, MOST_CELLS // max(1, len(names)))
    frame = table.frame if len(table.frame) <= most else table.frame.sample(most, random_state=0)
    columns = []
    for name in names:
        plotted = IN_FILES[table.types[name]].plotted(frame[name])
        values = json.loads(plotted.values.to_json(orient="values"))
        columns.append({"name": name, "kind": table.types[name], "values": values, "levels": plotted.levels})
    return {
        "total": len(table.frame),
        "ids": frame[ID].str[:80].tolist(),
        "classes": frame[LABEL].map(CLASSES).tolist(),
        "columns": columns,
    }

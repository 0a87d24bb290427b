"""What the warm process imports once, so that no job has to."""

import gc
import importlib

from foldwise.evaluate.fast.self_check import why_not_admitted

# skops and vl_convert are slow to import and serve one or two jobs each, so those import them themselves.
MODULES = (
    "foldwise.columns.typed",
    "foldwise.compare.chance",
    "foldwise.compare.pages",
    "foldwise.compare.stage",
    "foldwise.evaluate.stage",
    "foldwise.features.stage",
    "foldwise.splits.stage",
    "foldwise.workflow.sources",
    "foldwise.workflow.worker",
    "sklearn.svm",
    "sklearn.tree",
)

for module in MODULES:
    importlib.import_module(module)
why_not_admitted()
# Or each job's garbage collector would walk, and so copy, all that is in memory now.
gc.freeze()

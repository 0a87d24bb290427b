"""Save and load a model. The file is skops', with one more member that says what wrote it."""

import warnings
import zipfile
from collections.abc import Iterable
from pathlib import Path

import sklearn
import skops.io
from pydantic import Field
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.pipeline import Pipeline
from skops.io.exceptions import UntrustedTypesFoundException

from foldwise.evaluate.estimators import PlainClassifier
from foldwise.evaluate.fitted import Fitted
from foldwise.evaluate.preparation import Preparation
from foldwise.evaluate.tuning import Choice
from foldwise.features.matrices import Encoding
from foldwise.files import atomic
from foldwise.folders import PREVIOUS
from foldwise.messages import Problem, listing
from foldwise.model.background import Background
from foldwise.model.bounds import indices_are_sound
from foldwise.model.formats import FORMAT, facts_of
from foldwise.model.model import Model
from foldwise.model.probe import Probe
from foldwise.records import Record

HEADER = "foldwise.json"
# What the built-in configurations hold beyond skops' own list. Named one by one: scikit-learn as a whole
# has functions that download files and run programs.
TRUSTED = (
    "numpy.dtype",
    "sklearn.tree._tree.Tree",
    "sklearn.feature_selection._univariate_selection.f_classif",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.metrics._dist_metrics.ManhattanDistance64",
    "sklearn.metrics._dist_metrics.MinkowskiDistance64",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.utils._bunch.Bunch",
    "foldwise.scorecard.blend.Blend",
    "foldwise.scorecard.card.Card",
    "foldwise.scorecard.cells.Cells",
    "foldwise.scorecard.estimator.Scorecard",
    "foldwise.scorecard.trees.Trees",
)


class Header(Record):
    format: int
    scikit_learn: str = Field(alias="scikit-learn")
    study: str


def as_pipeline(fitted: Fitted) -> Pipeline:
    """The selection, scaling and classifier of a fit that was made to be kept, as scikit-learn's own."""
    assert isinstance(fitted.classifier, PlainClassifier)
    steps = [(f"step_{number}", step) for number, step in enumerate(fitted.preparation.steps, 1)]
    return Pipeline([*steps, ("classifier", fitted.classifier.model)])


def save_model(model: Model, path: str | Path) -> None:
    """Write the model to `path`, whole or not at all."""
    content = {
        "about": model.facts.model_dump_json(),
        "encoding": vars(model.fitted.preparation.encoding),
        "pipeline": as_pipeline(model.fitted),
        "threshold": model.fitted.choice.threshold,
        "typical": model.typical,
        "influential": model.fitted.preparation.columns_used,
        "contacts": model.contacts,
        "nodes": model.nodes,
        "background": model.background and model.background.model_dump_json(),
        "probe": model.probe and vars(model.probe),
    }
    header = Header.model_validate({"format": FORMAT, "scikit-learn": sklearn.__version__, "study": model.facts.name})
    with atomic(Path(path)) as scratch:
        skops.io.dump(content, scratch, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
        with zipfile.ZipFile(scratch, "a") as archive:
            archive.writestr(HEADER, header.model_dump_json())


def load_model(path: str | Path, *, trust: Iterable[str] = (), any_version: bool = False) -> Model:
    """The model in a study's model.skops. No code in the file is run.

    `trust` names further types that it may hold, such as your own estimator. One that was fitted under another
    scikit-learn must give the made-up rows in its file the scores that they had, unless `any_version` is given.
    """
    header = _checked_header(Path(path))
    if header.scikit_learn == sklearn.__version__ or any_version:
        return _read_model(path, header, trust)
    try:
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            model = _read_model(path, header, trust)
        if model.probe and model.probe.is_reproduced_by(model.fitted):
            return model
        risk = "it no longer gives its test rows the same scores" if model.probe else "its scores could be wrong"
    except Problem:
        raise
    except Exception as error:  # An estimator of another version can raise anything.
        risk = f"it no longer works ({type(error).__name__}: {error})"
    raise Problem(
        f"{path} was fitted with scikit-learn {header.scikit_learn}, and this is {sklearn.__version__}: {risk}. "
        f"Refit it with `foldwise run STUDY`, on the study named '{header.study}'. "
        "To use it as it is, pass --any-version."
    )


def _read_model(path: str | Path, header: Header, trust: Iterable[str]) -> Model:
    trusted = [*TRUSTED, *trust]
    try:
        content = skops.io.load(path, trusted=trusted)
    except UntrustedTypesFoundException:
        unknown = [name for name in skops.io.get_untrusted_types(file=path) if name not in trusted]
        raise Problem(
            f"{path} holds types that foldwise does not know to be safe: {listing(unknown, 20)}. "
            "If you trust where it came from, name each with --trust."
        ) from None
    if not indices_are_sound(content["pipeline"]):
        raise Problem(f"{path} is damaged: one of its trees points outside itself. Refit it with `foldwise run STUDY`.")
    facts = facts_of(content["about"], header.format)
    *steps, classifier = (step for _, step in content["pipeline"].steps)
    fitted = Fitted(
        Preparation(Encoding(**content["encoding"]), steps),
        PlainClassifier(classifier),
        Choice(facts.winner_settings.position_of(facts.params), content["threshold"]),
    )
    background = Background.model_validate_json(content["background"]) if content.get("background") else None
    probe = Probe(**content["probe"]) if content.get("probe") else None
    return Model(facts, fitted, content["typical"], content["contacts"], content["nodes"], background, probe)


def load_own_model(path: Path) -> Model:
    """For the workflow, which has itself fitted the study's estimators into this file."""
    return load_model(path, trust=skops.io.get_untrusted_types(file=path))


def _checked_header(path: Path) -> Header:
    if not path.exists() and (earlier := path.parent / PREVIOUS / path.name).exists():
        raise Problem(f"{path} has not been made again since its study changed. Run it, or use the last one: {earlier}")
    try:
        with zipfile.ZipFile(path) as archive:
            header = Header.model_validate_json(archive.read(HEADER))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise Problem(f"{path} is not a foldwise model ({error}). Give a study's model.skops.") from None
    if header.format > FORMAT:
        raise Problem(f"{path} was saved by a newer foldwise, in format {header.format}. Upgrade foldwise.")
    return header

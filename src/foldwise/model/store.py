"""Save and load a model. The file is skops', with one more member that says what wrote it."""

import json
import zipfile
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

import sklearn
import skops.io

from foldwise.features.matrices import Encoding
from foldwise.files import atomic
from foldwise.messages import Json, Problem, listing
from foldwise.model.model import Model

FORMAT = 1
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
)


def save_model(model: Model, path: Path) -> None:
    content = {field.name: getattr(model, field.name) for field in fields(model)}
    content |= {"about": json.dumps(model.about), "encoding": vars(model.encoding)}
    header = {"format": FORMAT, "scikit-learn": sklearn.__version__, "study": model.about["name"]}
    with atomic(path) as scratch:
        skops.io.dump(content, scratch, compression=zipfile.ZIP_DEFLATED, compresslevel=1)
        with zipfile.ZipFile(scratch, "a") as archive:
            archive.writestr(HEADER, json.dumps(header))


def load_model(path: str | Path, *, trust: Iterable[str] = (), any_version: bool = False) -> Model:
    """No code in the file is run. `trust` names further types that it may hold, such as your own estimator."""
    header = _header(Path(path))
    if header["format"] > FORMAT:
        raise Problem(f"{path} was saved by a newer foldwise, in format {header['format']}. Upgrade foldwise.")
    if header["scikit-learn"] != sklearn.__version__ and not any_version:
        raise Problem(
            f"{path} was fitted with scikit-learn {header['scikit-learn']}, and this is {sklearn.__version__}: its "
            f"scores could be wrong. Refit it with `foldwise run STUDY`, on the study named '{header['study']}'. "
            "To use it as it is, pass --any-version."
        )
    trusted = [*TRUSTED, *trust]
    if unknown := [name for name in skops.io.get_untrusted_types(file=path) if name not in trusted]:
        raise Problem(
            f"{path} holds types that foldwise does not know to be safe: {listing(unknown, 20)}. "
            "If you trust where it came from, name each with --trust."
        )
    content = skops.io.load(path, trusted=trusted)
    return Model(**content | {"about": json.loads(content["about"]), "encoding": Encoding(**content["encoding"])})


def load_own_model(path: Path) -> Model:
    """For the workflow, which has itself fitted the study's estimators into this file."""
    return load_model(path, trust=skops.io.get_untrusted_types(file=path))


def _header(path: Path) -> Json:
    try:
        with zipfile.ZipFile(path) as archive:
            return json.loads(archive.read(HEADER))
    except (OSError, KeyError, ValueError, zipfile.BadZipFile) as error:
        raise Problem(f"{path} is not a foldwise model ({error}). Give a study's model.skops.") from None

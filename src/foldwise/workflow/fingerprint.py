"""A hash of the code that a job runs. Snakemake sees neither imported modules nor library versions."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import foldwise
from foldwise.files import digest

PACKAGE_PARENT = Path(foldwise.__file__).parent.parent
LIBRARIES = {name: name for name in ("numpy", "scipy", "pandas", "pyarrow", "skops", "jinja2")} | {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "python_calamine": "python-calamine",
    "vl_convert": "vl-convert-python",
}


def fingerprint(script: Path, modules: Iterable[str] = ()) -> str:
    """Of the script, of these modules, and of all that they import from this package or the working directory."""
    hashes = {"": _parse(script)[0]}
    waiting = [*_parse(script)[1], *modules]
    seen = set()
    while waiting:
        module = waiting.pop()
        if module in seen:
            continue
        seen.add(module)
        top = module.partition(".")[0]
        if path := _source_of(module):
            hashes[module], imports = _parse(path)
            package = module if path.stem == "__init__" else module.rpartition(".")[0]
            waiting += [importlib.util.resolve_name(name, package) for name in imports if package or name[0] != "."]
            # The package's own __init__ files only offer the stages, lazily.
            waiting += [package] * bool(package and top != "foldwise")
        elif top in LIBRARIES or (module in modules and top != "foldwise"):
            hashes[top] = version_of(top)
    return digest(sorted(hashes.items()))


@cache
def version_of(top: str) -> str:
    names = [LIBRARIES[top]] if top in LIBRARIES else importlib.metadata.packages_distributions().get(top, [])
    try:
        return " ".join(map(importlib.metadata.version, names))
    except importlib.metadata.PackageNotFoundError:
        return ""


@cache
def _source_of(module: str) -> Path | None:
    top = module.partition(".")[0]
    if module == "foldwise" or top in LIBRARIES:
        return None
    for root in [PACKAGE_PARENT] if top == "foldwise" else _user_roots(top):
        stem = root.joinpath(*module.split("."))
        for path in (stem.with_suffix(".py"), stem / "__init__.py"):
            if path.is_file():
                return path
    return None


@cache
def _user_roots(top: str) -> list[Path]:
    """Where a module that is neither Python's nor an installed release may be edited."""
    if not top.isidentifier() or top in sys.stdlib_module_names:
        return []
    spec = importlib.util.find_spec(top)
    if spec is None or spec.origin is None:
        return [Path.cwd()]
    origin = Path(spec.origin)
    return [] if "site-packages" in origin.parts else [origin.parents[origin.stem == "__init__"]]


@cache
def _parse(path: Path) -> tuple[str, list[str]]:
    """The hash of a file's syntax tree, which comments and layout do not change, and the names it imports."""
    source = path.read_bytes()
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return hashlib.sha256(source).hexdigest(), []
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            imports += [module, *(f"{module}{'.' * bool(node.module)}{alias.name}" for alias in node.names)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports

"""A hash of the code that a job runs. Snakemake sees neither imported modules nor library versions."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

import foldwise
from foldwise.files import digest, read_record, write_json
from foldwise.records import Record

PACKAGE_PARENT = Path(foldwise.__file__).parent.parent
# Ours, where a module is named otherwise than its distribution. Looking that up takes a good part of a second.
DISTRIBUTIONS = {
    "sklearn": "scikit-learn",
    "imblearn": "imbalanced-learn",
    "yaml": "PyYAML",
    "vl_convert": "vl-convert-python",
}


class Syntax(Record):
    """The hash of a file's syntax tree, which comments and layout do not change, and the names that it imports."""

    hash: str
    imports: list[str]


class Fingerprints:
    """Parsing every module would slow each run, so what was found in each is kept in the folder `memory`."""

    def __init__(self, memory: Path) -> None:
        self._memory = memory
        self.of = cache(self._of)
        self._syntax = cache(self._remembered_syntax)

    def _of(self, script: Path, modules: frozenset[str], reads: str | None) -> str:
        """Of the script and the `modules`, of all that they import, and of the package's files that match `reads`.

        Code of ours or of the user's counts by its syntax, and an installed library by its version.
        """
        hashes = {"": self._syntax(script).hash}
        waiting, seen = [*self._syntax(script).imports, *modules], set()
        while waiting:
            module = waiting.pop()
            top = module.partition(".")[0]
            if module in seen or not top.isidentifier() or top in sys.stdlib_module_names:
                continue
            seen.add(module)
            if path := _source_of(module):
                hashes[module] = self._syntax(path).hash
                waiting += self._imported_by(module, path)
            elif not _source_roots(top):
                hashes[top] = _version_of(top)
        texts = [path.read_text("utf-8") for path in sorted((PACKAGE_PARENT / "foldwise").glob(reads))] if reads else []
        return digest([sorted(hashes.items()), texts])

    def _imported_by(self, module: str, path: Path) -> list[str]:
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        if not package:
            return [name for name in self._syntax(path).imports if not name.startswith(".")]
        return [package, *(importlib.util.resolve_name(name, package) for name in self._syntax(path).imports)]

    def _remembered_syntax(self, path: Path) -> Syntax:
        source = path.read_bytes()
        note = self._memory / hashlib.sha256(source + sys.version.encode()).hexdigest()
        with suppress(OSError, ValueError):
            return read_record(note, Syntax)
        syntax = _parse(source)
        with suppress(OSError):
            write_json(note, syntax)
        return syntax


def _parse(source: bytes) -> Syntax:
    try:
        tree = ast.parse(source)
    except SyntaxError:
        return Syntax(hash=hashlib.sha256(source).hexdigest(), imports=[])
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            prefix = f"{module}." if node.module else module
            # Each name may be a module too.
            imports += [module, *(prefix + alias.name for alias in node.names)]
    return Syntax(hash=hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imports=imports)


@cache
def _version_of(top: str) -> str:
    with suppress(importlib.metadata.PackageNotFoundError):
        return importlib.metadata.version(DISTRIBUTIONS.get(top, top))
    if top in DISTRIBUTIONS or importlib.util.find_spec(top) is None:
        return ""
    return " ".join(map(importlib.metadata.version, importlib.metadata.packages_distributions().get(top, [])))


@cache
def _source_of(module: str) -> Path | None:
    for root in _source_roots(module.partition(".")[0]):
        stem = root.joinpath(*module.split("."))
        for path in (stem.with_suffix(".py"), stem / "__init__.py"):
            if path.is_file():
                return path
    return None


@cache
def _source_roots(top: str) -> list[Path]:
    """Where a module that may be edited is. An installed release has no such place."""
    if top == "foldwise":
        return [PACKAGE_PARENT]
    spec = importlib.util.find_spec(top)
    if spec is None or spec.origin is None:
        return [Path.cwd()] if Path(top).is_dir() or Path(f"{top}.py").is_file() else []
    origin = Path(spec.origin)
    if top in DISTRIBUTIONS or {"site-packages", "dist-packages"} & set(origin.parts):
        return []
    return [origin.parent.parent if origin.stem == "__init__" else origin.parent]

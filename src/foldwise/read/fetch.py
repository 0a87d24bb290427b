"""Download a study's files once, and check them."""

import hashlib
import http.client
import shutil
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from foldwise.files import file_checksum, folder_checksum, visible_files, write_bytes
from foldwise.messages import Json, Problem


def fetch_file(path: Path, download: Json, mirror: str | None) -> None:
    if path.exists():
        _verify(file_checksum(path), download, path, "Delete it, and it will be downloaded again.")
        return
    origin = mirror or download["url"]
    content = _get(origin, path.name, path)
    if content is None:
        raise Problem(f"{origin} has no file {path.name}. {_other_ways(path)}")
    _verify(hashlib.sha256(content).hexdigest(), download, f"{origin}: {path.name}", _other_ways(path))
    write_bytes(path, content)


def fetch_folder(folder: Path, names: Iterable[str], download: Json, mirror: str | None) -> None:
    """Fetch those of the named files that exist. The folder appears only when all have arrived."""
    if folder.exists():
        checksum = folder_checksum(visible_files(folder))
        _verify(checksum, download, folder, "Delete the folder, and it will be downloaded again.")
        return
    origin = mirror or download["url"]
    names = [name for name in dict.fromkeys(names) if Path(name).name == name]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".partial") as scratch, ThreadPoolExecutor(8) as pool:
        arriving = Path(scratch, folder.name)
        arriving.mkdir()
        for name, content in zip(names, pool.map(lambda n: _get(origin, f"{folder.name}/{n}", folder), names)):
            if content is not None:
                (arriving / name).write_bytes(content)
        files = visible_files(arriving)
        place = f"{origin}: {folder.name} ({len(files)} files)"
        _verify(folder_checksum(files), download, place, _other_ways(folder))
        if not folder.exists():  # Another study may have fetched it meanwhile.
            shutil.move(arriving, folder)


def _get(origin: str, name: str, target: Path) -> bytes | None:
    if not urllib.parse.urlparse(origin).scheme.startswith(("http", "file")):
        path = Path(origin, name).expanduser()
        return path.read_bytes() if path.is_file() else None
    address = f"{origin.rstrip('/')}/{urllib.parse.quote(name, safe='/@')}"
    try:
        with urllib.request.urlopen(address, timeout=30) as response:
            return response.read()
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        if getattr(error, "code", None) == 404 or isinstance(cause, FileNotFoundError):
            return None
        raise Problem(
            f"Could not download {address} ({cause}). There may be no network. {_other_ways(target)}"
        ) from None


def _verify(checksum: str, download: Json, place: object, fix: str) -> None:
    if checksum != download["sha256"]:
        raise Problem(
            f"{place} is incomplete or changed: its checksum is {checksum[:12]}..., "
            f"and the study expects {download['sha256'][:12]}... {fix}"
        )


def _other_ways(target: Path) -> str:
    return f"Put a good copy at {target}, or name a folder or address that has one: --config mirror=DIR_OR_URL"

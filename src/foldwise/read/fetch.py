"""Download a study's files once, and check them."""

import hashlib
import http.client
import shutil
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from foldwise.files import file_checksum, folder_checksum, visible_files, write_bytes
from foldwise.messages import Problem
from foldwise.study.table_keys import Download

BUSY = (429, 500, 502, 503, 504)
PAUSES = (1, 2, 4, 8)  # Seconds.
LONGEST_PAUSE = 30


def fetch_file(path: Path, download: Download, mirror: str | None) -> None:
    """Download the file unless it is there, and check it either way."""
    if path.exists():
        _verify(file_checksum(path), download, path, "Delete it, and it will be downloaded again.")
        return
    origin = mirror or download.url
    content = _get(origin, path.name, path)
    if content is None:
        raise Problem(f"{origin} has no file {path.name}. {_other_ways(path)}")
    _verify(hashlib.sha256(content).hexdigest(), download, f"{origin}: {path.name}", _other_ways(path))
    write_bytes(path, content)


def fetch_folder(folder: Path, names: Iterable[str], download: Download, mirror: str | None) -> list[Path]:
    """Fetch those of the named files that exist, and return the files that the checksum covers.

    The folder appears only when all have arrived. One that is already there may hold other files too.
    """
    names = [name for name in dict.fromkeys(names) if Path(name).name == name]
    if not folder.exists():
        _download_folder(folder, names, download, mirror or download.url)
    files = visible_files(folder)
    wanted = set(names)
    for candidates in ([path for path in files if path.name in wanted], files):
        if (checksum := folder_checksum(candidates)) == download.sha256:
            break
    _verify(checksum, download, folder, "Delete the folder, and it will be downloaded again.")
    return candidates


def _download_folder(folder: Path, names: list[str], download: Download, origin: str) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    unfinished = folder.with_name(f".{folder.name}.unfinished")
    with TemporaryDirectory(dir=folder.parent, prefix=".partial") as scratch:
        arriving = Path(scratch, folder.name)
        with suppress(FileNotFoundError):  # Moved, not shared: another study may be downloading too.
            unfinished.rename(arriving)
        arriving.mkdir(exist_ok=True)

        def fetch(name: str) -> None:
            if (
                not (arriving / name).exists()
                and (content := _get(origin, f"{folder.name}/{name}", folder)) is not None
            ):
                (arriving / name).write_bytes(content)

        try:
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(fetch, names))
        except Problem:
            with suppress(OSError):  # The next run goes on from here.
                arriving.rename(unfinished)
            raise
        files = visible_files(arriving)
        _verify(folder_checksum(files), download, f"{origin}: {folder.name} ({len(files)} files)", _other_ways(folder))
        if not folder.exists():  # Another study may have fetched it meanwhile.
            shutil.move(arriving, folder)


def _get(origin: str, name: str, target: Path) -> bytes | None:
    """The file's content, or None if the origin has no such file."""
    if not urllib.parse.urlparse(origin).scheme.startswith(("http", "file")):
        path = Path(origin, name).expanduser()
        return path.read_bytes() if path.is_file() else None
    address = f"{origin.rstrip('/')}/{urllib.parse.quote(name, safe='/@')}"
    try:
        return _ask_patiently(address)
    except (OSError, http.client.HTTPException) as error:
        cause, status = getattr(error, "reason", error), getattr(error, "code", None)
        if status == 404 or isinstance(cause, FileNotFoundError):
            return None
        advice = "The server is busy: run again later." if status in BUSY else "There may be no network."
        raise Problem(f"Could not download {address} ({cause}). {advice} {_other_ways(target)}") from None


def _ask_patiently(address: str) -> bytes:
    """A busy server is asked again, after as long as it says."""
    pauses = list(PAUSES)
    while True:
        try:
            with urllib.request.urlopen(address, timeout=30) as response:
                return response.read()
        except urllib.error.HTTPError as error:
            if error.code not in BUSY or not pauses:
                raise
            pause, asked = pauses.pop(0), error.headers.get("Retry-After", "")
            time.sleep(min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else pause)


def _verify(checksum: str, download: Download, place: object, fix: str) -> None:
    if checksum != download.sha256:
        raise Problem(
            f"{place} is incomplete or changed: its checksum is {checksum[:12]}..., "
            f"and the study expects {download.sha256[:12]}... {fix}"
        )


def _other_ways(target: Path) -> str:
    return f"Put a good copy at {target}, or name a folder or address that has one: --config mirror=DIR_OR_URL"

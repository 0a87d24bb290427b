"""Atomic writes and checksums."""

import errno
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from foldwise.records import Record

Stored = TypeVar("Stored", bound=Record)

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
NOT_ALLOWED = (errno.EACCES, errno.EPERM, errno.EROFS)
# Each may veto a write, by raising, just before the file takes its final name.
before_publishing: list[Callable[[], None]] = []


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once it has been written whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        for check in before_publishing:
            check()
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def plain_cause(error: Exception) -> str | None:
    """A message for a disk that is full or closed to the user; None for any other error."""
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return disk_is_full()
    if isinstance(error, OSError) and error.errno in NOT_ALLOWED:
        return f"{error.filename}: {error.strerror}. Work in a folder that you may write to, or change its permissions."
    return None


def disk_is_full() -> str:
    """The message for that."""
    return f"The disk that holds {Path.cwd()} is full. Free some space; the same command continues the run."


def write_bytes(path: Path, content: bytes) -> None:
    """Write the file whole, or not at all."""
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    """Write the file whole, in UTF-8, or not at all."""
    write_bytes(path, text.encode())


def write_json(path: Path, content: Any) -> None:
    """Write plain data, or a record."""
    if isinstance(content, Record):
        content = json.loads(content.model_dump_json())
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    """Plain data. For a record, use `read_record`."""
    return json.loads(path.read_bytes())


def read_record(path: Path, kind: type[Stored]) -> Stored:
    """The record of this kind that `write_json` wrote."""
    return kind.model_validate_json(path.read_bytes())


def file_checksum(path: Path) -> str:
    """The SHA-256 of its content."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def folder_checksum(paths: Iterable[Path]) -> str:
    """The SHA-256 of what `sha256sum` prints for these files, sorted by name."""
    lines = [f"{file_checksum(path)}  {path.name}\n" for path in sorted(paths)]
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def visible_files(folder: Path) -> list[Path]:
    """Without the hidden ones that operating systems leave."""
    return [path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]


def digest(content: Any) -> str:
    """A short hash of plain data."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]

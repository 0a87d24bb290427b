"""The user's own files. Dates can lie, as when an older file is copied in, so a change is seen by its content."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foldwise.files import file_checksum, folder_checksum, visible_files
from foldwise.limits import check_limit
from foldwise.messages import Problem
from foldwise.records import Record
from foldwise.study.table_keys import Download
from foldwise.table_facts import Checksum


class Source(Record):
    """A file or folder, with what it held when the run started."""

    path: Path
    checksum: Checksum

    @property
    def has_changed(self) -> bool:
        """A simulated file has settings for a checksum, and one that is still to be downloaded has no content."""
        return isinstance(self.checksum, str) and self.path.exists() and _checksum(self.path) != self.checksum

    @contextmanager
    def unchanged(self) -> Iterator[Path]:
        """Yield the path to read, and raise a Problem if what was read is not what the run started with."""
        yield self.path
        if self.has_changed:
            raise changed_during_run(self.path)


def source_at(path: str, download: Download | None = None) -> Source:
    """Raises a Problem if there is nothing to read at `path`, and nothing to download."""
    if download and not Path(path).exists():
        return Source(path=Path(path), checksum=download.sha256)
    return Source(path=Path(path), checksum=_checksum(Path(path)))


def changed_during_run(what: object) -> Problem:
    """The error for a file that was saved again while a run depended on it."""
    return Problem(f"{what} changed during the run. Once it is as you want it, run the same command again.")


def _checksum(path: Path) -> str:
    try:
        if path.is_dir():
            return folder_checksum(visible_files(path))
        check_limit(path, "bytes", path.stat().st_size)
        return file_checksum(path)
    except OSError as error:
        raise Problem(
            f"{path}: {error.strerror}. Check the path in the study; a relative one starts at {Path.cwd()}."
        ) from None

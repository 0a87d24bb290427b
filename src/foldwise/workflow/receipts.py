"""What each job read and wrote, by content.

Snakemake goes by names and dates, so a result that was edited, restored or copied in would pass for current. Every job
therefore has a receipt among its outputs. A receipt that no longer matches the files is deleted, and Snakemake, missing
an output, runs the job again.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from foldwise.files import digest, file_checksum, folder_checksum, read_record, visible_files, write_text
from foldwise.folders import Folders
from foldwise.records import Record

REMEMBERED_FROM_BYTES = 1_000_000


class Receipt(Record):
    """Checksums by path."""

    inputs: dict[Path, str | None]
    outputs: dict[Path, str | None]


class Receipts:
    def __init__(self, folders: Folders) -> None:
        self.folder, self.results = folders.receipts, folders.results

    def checksums(self, paths: Iterable[Path]) -> dict[Path, str | None]:
        """Of these files and folders, but for other receipts. One that does not exist has None."""
        return {path: self._checksum(path) for path in paths if not path.is_relative_to(self.folder)}

    def matches(self, recorded: dict[Path, str | None]) -> bool:
        return self.checksums(recorded) == recorded

    def all(self) -> dict[Path, Receipt]:
        """Each receipt by its own path. One that cannot be read is deleted."""
        receipts = {}
        for path in self.folder.rglob("*.json"):
            try:
                receipts[path] = read_record(path, Receipt)
            except (OSError, ValueError):
                path.unlink(missing_ok=True)
        return receipts

    def edited_results(self) -> dict[Path, str]:
        """The results that are no longer as their jobs wrote them, with their present checksums."""
        written = {
            path: checksum
            for receipt in self.all().values()
            for path, checksum in receipt.outputs.items()
            if path.parent == self.results and path.is_file()
        }
        return {path: now for path, now in self.checksums(written).items() if now and now != written[path]}

    def drop_outdated(self) -> None:
        """Delete the receipt of each job whose inputs or outputs are no longer what it read and wrote."""
        receipts = {path: receipt.inputs | receipt.outputs for path, receipt in self.all().items()}
        now = self.checksums({file for recorded in receipts.values() for file in recorded})
        for path, recorded in receipts.items():
            if any(now[file] != checksum for file, checksum in recorded.items()):
                path.unlink(missing_ok=True)

    def _checksum(self, path: Path) -> str | None:
        try:
            if path.is_dir():
                return folder_checksum(visible_files(path))
            if path.stat().st_size < REMEMBERED_FROM_BYTES:
                return file_checksum(path)
            return self._remembered_checksum(path)
        except FileNotFoundError:
            return None

    def _remembered_checksum(self, path: Path) -> str:
        """A large file is read again only if it was touched. Unlike its date, its change time cannot be set back."""
        status, note = path.stat(), self.folder / "checksums" / digest(str(path))
        signature = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
        with suppress(FileNotFoundError):
            if (remembered := note.read_text()).startswith(signature):
                return remembered.removeprefix(signature)
        checksum = file_checksum(path)
        write_text(note, signature + checksum)
        return checksum

"""Move results that a run is about to outdate into previous/, so that none passes for current and none is lost."""

import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from foldwise.files import write_bytes, write_json
from foldwise.folders import Folders
from foldwise.workflow.receipts import Receipt, Receipts


class SetAside:
    """Made as a run starts. `results` are the files that people open, and `remade` all that the run will write."""

    def __init__(self, folders: Folders, results: Iterable[Path], remade: Collection[Path]) -> None:
        self.folders, self.receipts = folders, Receipts(folders)
        current = self.receipts.all()
        self.in_doubt = _downstream(current, set(remade))
        vouched_for = {
            file for path, receipt in current.items() if path not in self.in_doubt for file in receipt.outputs
        }
        self.moved = [path for path in set(results) if path.exists() and (path in remade or path not in vouched_for)]
        for path in self.moved:
            _move(path, self._aside(path))

    def bring_back_what_still_holds(self) -> None:
        """After a run that did not make everything, such as `tables`: a model whose inputs came out the same."""
        # One may be another's input, so go on until none comes back.
        while any(self._bring_back(path, receipt) for path, receipt in self.in_doubt.items()):
            pass

    def _bring_back(self, path: Path, receipt: Receipt) -> bool:
        moved = {file: checksum for file, checksum in receipt.outputs.items() if not file.exists()}
        aside = {self._aside(file): checksum for file, checksum in moved.items()}
        if not (moved and self.receipts.matches(receipt.inputs) and self.receipts.matches(aside)):
            return False
        for file in moved:
            _move(self._aside(file), file)
        write_json(path, receipt)
        return True

    def _aside(self, path: Path) -> Path:
        return self.folders.previous / path.name


def keep_edits(folders: Folders) -> None:
    """Copy each result that is no longer as its job wrote it, under a name that no other content can take."""
    for path, checksum in Receipts(folders).edited_results().items():
        write_bytes(folders.edited / f"{path.stem}-{checksum[:8]}{path.suffix}", path.read_bytes())


def _downstream(receipts: dict[Path, Receipt], changing: set[Path]) -> dict[Path, Receipt]:
    found: dict[Path, Receipt] = {}
    while reached := {
        path: receipt for path, receipt in receipts.items() if path not in found and changing & receipt.inputs.keys()
    }:
        found |= reached
        changing = {file for receipt in reached.values() for file in receipt.outputs}
    return found


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if target.is_dir():
        shutil.rmtree(target)
    source.replace(target)

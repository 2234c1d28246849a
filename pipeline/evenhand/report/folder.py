"""A folder of output that people may keep their own files in.

A manifest lists what we wrote, with checksums. Nothing else is ever replaced or deleted.
"""

import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from evenhand.report.swap import Step, in_use
from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import locked

LOCK = ".evenhand.lock"
MANIFEST = ".evenhand.json"
EXPORT, EXPORT_MANIFEST = "export", ".evenhand-export.json"
NOT_A_FILE = "not a file"
log = logging.getLogger("evenhand")


@contextmanager
def writing_in(path: Path) -> Iterator[None]:
    """Have the folder to ourselves, and put what goes wrong with it in plain words."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        with locked(path / LOCK):
            yield
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        where = error.filename2 or error.filename
        raise InputError(f"Cannot write to {where}: {error.strerror}. Choose another folder with --out.") from error
    except OSError as error:
        raise RunError(f"Could not write to {path}: {error.strerror}.") from error


@dataclass(frozen=True)
class Folder:
    """Use it inside `writing_in`."""

    path: Path
    manifest_name: str

    def notes(self) -> dict[str, Any]:
        """What was noted when the files were last written."""
        return self._manifest()[1]

    def names(self) -> list[str]:
        """Of the files that we wrote."""
        return list(self._manifest()[0])

    def is_intact(self) -> bool:
        """Whether the last writing ran to its end, and nothing of it has changed since."""
        return all(checksums == [self._checksum(name)] for name, checksums in self._manifest()[0].items())

    def holds(self, files: Mapping[str, bytes]) -> bool:
        """Whether these were last written just so."""
        ours = self._manifest()[0]
        return all(ours.get(name) == [sha256(content).hexdigest()] for name, content in files.items())

    def steps(
        self,
        files: Mapping[str, bytes],
        notes: Mapping[str, Any],
        supersedes: Callable[[str], bool] = lambda name: True,
    ) -> list[Step]:
        """Those that put the files in place, in their order, and remove the files of ours that they supersede."""
        if outside := [name for name in files if not _stays_inside(name)]:
            raise InputError(f"The file name '{outside[0]}' leads out of {self.path}.")
        ours, old_notes = self._manifest()
        wanted = {name: sha256(content).hexdigest() for name, content in files.items()}
        found = {name: self._checksum(name) for name in {*ours, *files}}
        changed = [name for name in files if found[name] != wanted[name]]
        self._refuse_strangers(
            [name for name in changed if found[name] == NOT_A_FILE or (found[name] and name not in ours)]
        )
        # If we are killed half-way, the old and the new files must both be known as ours.
        steps = [self._record(ours | {name: [*ours.get(name, []), wanted[name]] for name in files}, old_notes)]
        for name in changed:
            if found[name] and found[name] not in ours[name]:
                steps.append(self._set_aside(name))
            steps.append(Step(self.path / name, files[name]))
        for name in [name for name in ours if name not in files and supersedes(name)]:
            if found[name] in ours.pop(name):
                steps.append(Step(self.path / name, None))
        return [*steps, self._record(ours | {name: [wanted[name]] for name in files}, notes)]

    def steps_to_clear(self) -> list[Step]:
        """Those that leave no file under a name that we gave it."""
        ours, steps = self._manifest()[0], []
        for name in [name for name in ours if (self.path / name).is_file()]:
            if self._checksum(name) not in ours[name]:
                steps.append(self._set_aside(name))
            steps.append(Step(self.path / name, None))
        return [*steps, self._record({}, {})] if steps else []

    def _refuse_strangers(self, names: list[str]) -> None:
        if names:
            raise InputError(
                f"{self.path / names[0]} is in the way, and evenhand did not write it. "
                "Move it, or choose another folder with --out or --name."
            )

    def _set_aside(self, name: str) -> Step:
        """A file of ours that someone has edited is theirs now."""
        file = self.path / name
        spares = (file.with_stem(f"{file.stem}-edited-{number}") for number in count(1))
        kept = next(spare for spare in spares if not spare.exists())
        return Step(kept, file.read_bytes(), f"{file} had been edited. Your version is kept as {kept.name}.")

    def _checksum(self, name: str) -> str | None:
        file = self.path / name
        if not file.is_file():
            return NOT_A_FILE if file.exists() else None
        try:
            return sha256(file.read_bytes()).hexdigest()
        except PermissionError as error:
            raise in_use(file, error) from error

    def _manifest(self) -> tuple[dict[str, list[str]], dict[str, Any]]:
        try:
            manifest = json.loads((self.path / self.manifest_name).read_text(encoding="utf-8"))
            files = {name: list(checksums) for name, checksums in manifest["files"].items() if _stays_inside(name)}
            return files, dict(manifest["notes"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}, {}

    def _record(self, files: Mapping[str, list[str]], notes: Mapping[str, Any]) -> Step:
        return Step(self.path / self.manifest_name, json.dumps({"files": files, "notes": notes}, indent=1).encode())


def _stays_inside(name: str) -> bool:
    return not any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))

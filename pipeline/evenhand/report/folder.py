"""A folder of output that people may keep their own files in.

A manifest lists what we wrote, with checksums. Nothing else is ever replaced or deleted.
"""

import json
import logging
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from evenhand_kernels.errors import InputError, RunError
from evenhand_kernels.facade import locked

LOCK = ".evenhand.lock"
STAGING = ".evenhand-staging"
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
        """What `publish` was last told to remember."""
        return self._manifest()[1]

    def is_intact(self) -> bool:
        """Whether the last `publish` ran to its end, and nothing of it has changed since."""
        return all(checksums == [self._checksum(name)] for name, checksums in self._manifest()[0].items())

    def publish(
        self,
        files: Mapping[str, bytes],
        notes: Mapping[str, Any],
        supersedes: Callable[[str], bool] = lambda name: True,
    ) -> None:
        """Put the files in place, in their order, and remove those of ours that they supersede."""
        if outside := [name for name in files if not _stays_inside(name)]:
            raise InputError(f"The file name '{outside[0]}' leads out of {self.path}.")
        ours, old_notes = self._manifest()
        wanted = {name: sha256(content).hexdigest() for name, content in files.items()}
        found = {name: self._checksum(name) for name in {*ours, *files}}
        changed = [name for name in files if found[name] != wanted[name]]
        self._refuse_strangers([name for name in changed if found[name] and name not in ours])
        with self._staging() as staging:
            for number, name in enumerate(changed):  # a full disk shows here, before anything is touched
                (staging / str(number)).write_bytes(files[name])
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            # If we are killed half-way, the old and the new files must both be known as ours.
            either = ours | {name: [*ours.get(name, []), wanted[name]] for name in files}
            self._record(staging, either, old_notes)
            for number, name in enumerate(changed):
                if found[name] and found[name] not in ours[name]:
                    self._set_aside(name)
                (staging / str(number)).replace(self.path / name)
            for name in [name for name in ours if name not in files and supersedes(name)]:
                if found[name] in ours.pop(name):
                    (self.path / name).unlink()
            self._record(staging, ours | {name: [wanted[name]] for name in files}, notes)

    def _refuse_strangers(self, names: list[str]) -> None:
        if names:
            raise InputError(
                f"{self.path / names[0]} is in the way, and evenhand did not write it. "
                "Move it, or choose another folder with --out or --name."
            )

    def _set_aside(self, name: str) -> None:
        """A file of ours that someone has edited is theirs now."""
        file = self.path / name
        spares = (file.with_stem(f"{file.stem}-edited-{number}") for number in count(1))
        kept = file.rename(next(spare for spare in spares if not spare.exists()))
        log.warning("%s had been edited. Your version is kept as %s.", file, kept.name)

    def _checksum(self, name: str) -> str | None:
        file = self.path / name
        if file.is_file():
            return sha256(file.read_bytes()).hexdigest()
        return "not a file" if file.exists() else None

    def _manifest(self) -> tuple[dict[str, list[str]], dict[str, Any]]:
        try:
            manifest = json.loads((self.path / self.manifest_name).read_text(encoding="utf-8"))
            files = {name: list(checksums) for name, checksums in manifest["files"].items() if _stays_inside(name)}
            return files, dict(manifest["notes"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}, {}

    def _record(self, staging: Path, files: Mapping[str, list[str]], notes: Mapping[str, Any]) -> None:
        draft = staging / self.manifest_name
        draft.write_text(json.dumps({"files": files, "notes": notes}, indent=1), encoding="utf-8")
        draft.replace(self.path / self.manifest_name)

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        staging = self.path / STAGING
        staging.mkdir(parents=True, exist_ok=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _stays_inside(name: str) -> bool:
    return not any(path.anchor or ".." in path.parts for path in (PurePosixPath(name), PureWindowsPath(name)))

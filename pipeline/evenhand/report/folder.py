"""A folder of output that people may keep their own files in.

A manifest lists what we wrote, with checksums. Nothing else is ever replaced or deleted.
"""

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.journal import NOT_A_FILE, Step, checksum, stays_inside
from evenhand_kernels.errors import InputError

EXPORT, EXPORT_MANIFEST = "export", ".evenhand-export.json"
log = logging.getLogger("evenhand")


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
        """Whether nothing that we wrote has changed since."""
        return all(checksums == [checksum(self.path / name)] for name, checksums in self._manifest()[0].items())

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
        if outside := [name for name in files if not stays_inside(name)]:
            raise InputError(f"The file name '{outside[0]}' leads out of {self.path}.")
        ours = self._manifest()[0]
        wanted = {name: sha256(content).hexdigest() for name, content in files.items()}
        found = {name: checksum(self.path / name) for name in {*ours, *files}}
        changed = [name for name in files if found[name] != wanted[name]]
        self._refuse_strangers(
            [name for name in changed if found[name] == NOT_A_FILE or (found[name] and name not in ours)]
        )
        steps = []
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
            if checksum(self.path / name) not in ours[name]:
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

    def _manifest(self) -> tuple[dict[str, list[str]], dict[str, Any]]:
        try:
            manifest = json.loads((self.path / self.manifest_name).read_text(encoding="utf-8"))
            files = {name: list(checksums) for name, checksums in manifest["files"].items() if stays_inside(name)}
            return files, dict(manifest["notes"])
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            return {}, {}

    def _record(self, files: Mapping[str, list[str]], notes: Mapping[str, Any]) -> Step:
        return Step(self.path / self.manifest_name, json.dumps({"files": files, "notes": notes}, indent=1).encode())

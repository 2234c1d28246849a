"""A run's folder. Anyone may look into it, but only the holder of its lock changes it, one rename at a time."""

import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, Timeout

from evenhand.runs.manifest import NewerFormat
from evenhand.runs.parts import FORMAT, checksum_in, first_game_in, label_of
from evenhand_kernels.facade import take_lock

# Parquet readers pass over names that start with a dot.
LOCK = ".lock"
UNFINISHED = re.compile(r"\.writing-[0-9]+\.tmp")

RENAME_PAUSES = (0.05, 0.2, 0.5, 1.0, 2.0)


@dataclass(frozen=True)
class Part:
    path: Path
    games: range
    checksum: bytes


@dataclass
class Survey:
    """How a folder stands for a run's first so many games."""

    parts: list[Part] = field(default_factory=list)  # sound, and in order
    gaps: list[range] = field(default_factory=list)
    unusable: dict[Path, str] = field(default_factory=dict)  # each with what is wrong

    @property
    def missing(self) -> int:
        return sum(gap.stop - gap.start for gap in self.gaps)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked: dict[tuple[Path, int, int], tuple[range | None, bytes]] = {}

    def names(self) -> list[str]:
        try:
            return sorted(each.name for each in self.path.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []

    def part_paths(self) -> dict[int, Path]:
        """By first game, in order."""
        return {first: self.path / name for name in self.names() if (first := first_game_in(name)) is not None}

    def survey(self, games: int) -> Survey:
        survey, reached = Survey(), 0
        for first, path in self.part_paths().items():
            if first >= max(games, reached):
                break
            try:
                held, checksum = self._look_in(path)
            except FileNotFoundError:  # another command has just removed it
                continue
            if held is None:
                survey.unusable[path] = "is damaged"
            elif first < reached:
                survey.unusable[path] = "repeats games of the part before it"
            else:
                survey.gaps += [range(reached, first)] if reached < first else []
                survey.parts.append(Part(path, held, checksum))
                reached = held.stop
        survey.gaps += [range(reached, games)] if reached < games else []
        return survey

    def _look_in(self, path: Path) -> tuple[range | None, bytes]:
        status = path.stat()
        version = path, status.st_size, status.st_mtime_ns
        if version not in self._checked:
            content = path.read_bytes()
            self._checked[version] = games_in(path, content), checksum_in(content)
        return self._checked[version]

    def try_lock(self) -> BaseFileLock | None:
        """None if another command has it. The system frees the lock of a process that dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            return take_lock(self.path / LOCK, blocking=False)
        except Timeout:
            return None

    def remove_unfinished(self) -> None:
        for name in filter(UNFINISHED.fullmatch, self.names()):
            (self.path / name).unlink(missing_ok=True)

    def write(self, name: str, content: bytes) -> None:
        """There is no fsync: a file that a power cut tears fails its checksum, and is made again."""
        unfinished = self.path / f".writing-{os.getpid()}.tmp"
        try:
            unfinished.write_bytes(content)
            _rename(unfinished, self.path / name)
        except BaseException:
            with suppress(OSError):
                unfinished.unlink()
            raise


def games_in(path: Path, content: bytes) -> range | None:
    """The games of a part, or None if it is damaged or belongs elsewhere."""
    label = label_of(content)
    if label and label.format > FORMAT:
        raise NewerFormat(path, label.format)
    in_place = label and label.run == path.parent.name and label.games.start == first_game_in(path.name)
    return label.games if label and in_place else None


def _rename(source: Path, target: Path) -> None:
    """Windows refuses to replace a file while a reader has it open."""
    for pause in RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)

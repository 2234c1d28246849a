"""What a data folder holds, whether today's code would still use it, and removing what it would not."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand.runs.copies import copies_of, copy_notes
from evenhand.runs.courses import WEIGHTS
from evenhand.runs.folder import LOCK, RunFolder
from evenhand.runs.manifest import MANIFEST, Manifest, NewerFormat, learning_code, read_manifest
from evenhand.runs.top_up import DEBUG
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import LEARNED, PAIRINGS, Game, Match, Pairings, as_listed, load_game, read_line_up

Status = Literal["current", "outdated", "debug", "game not loaded", "damaged", "newer format"]
SAFEST_FIRST = ("current", "game not loaded", "outdated")  # among the copies of a game that share a run


@dataclass(frozen=True)
class StoredRun:
    """Or the weights from one course of learning, whose games are those that it practised."""

    path: Path
    is_weights: bool
    games: int
    size: int  # in bytes
    status: Status
    manifest: Manifest = field(default_factory=dict)  # empty if it cannot be read
    changes: dict[str, Any] = field(default_factory=dict)  # the options that are not at today's defaults

    @property
    def game(self) -> str:
        return self.home.name

    @property
    def home(self) -> Path:
        """The folder of its game."""
        return self.path.parents[1] if self.is_weights else self.path.parent

    @property
    def useless(self) -> bool:
        """Only where that is certain: a game that does not load today may do so tomorrow."""
        return self.status in ("outdated", "debug")


def stored_runs(data: Path) -> list[StoredRun]:
    """To tell what is current, this loads each game, and so runs the file of a designer's own."""
    if data.exists() and not data.is_dir():
        raise InputError(f"{data} is a file. Give --data the folder in which results are stored.")
    load = functools.cache(_try_to_load)
    return [
        _inspect(folder, is_weights, load)
        for is_weights, pattern in ((False, "*/*"), (True, f"*/{LEARNED}/*"))
        for folder in (RunFolder(path) for path in sorted(data.glob(pattern)) if path.is_dir())
        if MANIFEST in folder.names() or folder.part_paths()
    ]


def remove(run: StoredRun) -> bool:
    """Delete the files that evenhand wrote, and the folder if that empties it. False if a command is writing there."""
    folder = RunFolder(run.path)
    if not (lock := folder.try_lock()):
        return False
    try:
        folder.remove_unfinished()
        parts = reversed(folder.part_paths().values())  # so that what is left is still a run
        weights = [run.path / WEIGHTS] if run.is_weights else []
        for path in [*parts, *weights, *copy_notes(folder), run.path / MANIFEST]:
            path.unlink(missing_ok=True)
    finally:
        lock.release()
    with suppress(OSError):
        (run.path / LOCK).unlink(missing_ok=True)
        for emptied in dict.fromkeys([run.path, run.path.parent, run.home]):
            emptied.rmdir()
    return True


def _inspect(folder: RunFolder, is_weights: bool, load: Callable[[str | Path], Game | None]) -> StoredRun:
    games = size = 0
    for path in [*folder.part_paths().values(), folder.path / WEIGHTS, folder.path / MANIFEST]:
        with suppress(OSError, pa.ArrowException):
            size += path.stat().st_size
            games += pq.read_metadata(path).num_rows if path.name not in (WEIGHTS, MANIFEST) else 0
    found = StoredRun(folder.path, is_weights, games, size, "damaged")
    try:
        manifest = read_manifest(folder.path)
    except NewerFormat:
        return replace(found, status="newer format")
    if manifest is None:
        return found
    files = dict.fromkeys([manifest["game_file"], *copies_of(folder)])
    copies = [load((folder.path / file).resolve() if file else manifest["game"]) for file in files]
    statuses = [_status(copy, manifest) for copy in copies]
    status = min(statuses, key=SAFEST_FIRST.index)
    game = copies[statuses.index(status)]
    changes = game.changes_in(manifest["options"]) if game else {}  # a card list is not loaded, and so is left out
    status = "debug" if folder.path.name.endswith(DEBUG) else status
    return replace(
        found, games=manifest["games"] if is_weights else games, status=status, manifest=manifest, changes=changes
    )


def _try_to_load(target: str | Path) -> Game | None:
    try:
        return load_game(target)
    except InputError:
        return None


def _status(game: Game | None, manifest: Manifest) -> Status:
    if game is None:
        return "game not loaded"
    try:
        game = game.with_cards(*manifest.get("sheets", ()))
        line_up = read_line_up(manifest["bots"], game)
        options: dict[str, Any] = game.resolve(as_listed(manifest["options"]))
        if pairings := manifest["options"].get(PAIRINGS):
            options[PAIRINGS] = Pairings.from_json(*pairings)
        match = Match(game, options, line_up, manifest["seed"])
        same = learning_code(match) == manifest["learned"]["code"] if line_up.learns else match.id == manifest["run"]
    except InputError:  # these options or bots are no more
        return "outdated"
    except Exception:  # a mistake in the game's `prepare`
        return "game not loaded"
    return "current" if same else "outdated"

"""The copies of a game's file that share a run. Its manifest names only the one that last played."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from evenhand.runs.folder import RunFolder
from evenhand.runs.manifest import Manifest, game_file
from evenhand_kernels.facade import Game

NOTE = re.compile(r"\.used-by-[0-9a-f]{16}")


def note_copies(folder: RunFolder, manifest: Manifest, game: Game) -> None:
    if manifest["game_file"] != (ours := game_file(game, folder.path)):
        _note_copy(folder, manifest["game_file"])
        _note_copy(folder, ours)


def _note_copy(folder: RunFolder, game_file: str | None) -> None:
    """Each has a file of its own, which needs no lock. None is the built-in game."""
    content = (game_file or "").encode(errors="surrogateescape")
    note = folder.path / f".used-by-{hashlib.sha256(content).hexdigest()[:16]}"
    with suppress(OSError):  # a store that can only be read is still of use
        if not note.is_file() or note.read_bytes() != content:
            note.write_bytes(content)


def copy_notes(folder: RunFolder) -> list[Path]:
    return [folder.path / name for name in folder.names() if NOTE.fullmatch(name)]


def copies_of(folder: RunFolder) -> list[str | None]:
    texts = (note.read_bytes().decode(errors="surrogateescape") for note in copy_notes(folder))
    return [text.strip("\0") or None for text in texts]  # a power cut can leave NULs

"""What a run's folder says of its game and its bots."""

import json
from pathlib import Path
from typing import Any

from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import StoredGame

RUN_FILE = "_run.json"


def run_description(folder: Path) -> dict[str, Any]:
    """Its checksum and format are checked when the rows are opened."""
    try:
        description = dict(json.loads((folder / RUN_FILE).read_bytes()))
        StoredGame.described_by(description)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{folder / RUN_FILE} does not describe a run of games that this evenhand can read. "
            "`evenhand runs` lists those that it can."
        ) from None
    return description


def stored_game(folder: Path) -> StoredGame:
    return StoredGame.described_by(run_description(folder))

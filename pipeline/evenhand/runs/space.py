"""Whether games will fit on the disk."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from rich.filesize import decimal

from evenhand.runs.parts import bytes_a_game
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Layout

BYTES_A_RUN = 20_000  # its folder, its description and a part's footer


def check_space(data: Path, wanted: Sequence[tuple[Layout, int]]) -> None:
    """Refuse a folder that cannot take so many games of each layout."""
    nearest = next(each for each in (data, *data.absolute().parents) if each.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        fault = "cannot be written to" if nearest.is_dir() else "is a file"
        raise InputError(f"Games cannot be stored in {data}, as {nearest} {fault}. Choose another folder with --data.")
    needed = sum(BYTES_A_RUN + round(games * bytes_a_game(layout)) for layout, games in wanted)
    if needed > (free := shutil.disk_usage(nearest).free):
        raise InputError(
            f"{sum(games for _, games in wanted):,} more games would take about {decimal(needed)}, but the disk that "
            f"holds {data} has {decimal(free)} free. Ask for fewer games, make room (`evenhand runs --prune` may "
            "help), or choose another disk with --data."
        )

"""What a search has played, as sums and not games. A search that is begun again reads its way back to where it was."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import numpy as np

from evenhand.analysis.sums import Sums
from evenhand.tuning.goals import Goal
from evenhand_kernels.errors import RunError
from evenhand_kernels.facade import Match, digest

FOLDER = ".searches"
MOST_JOURNALS = 20
FORMAT = 2  # raise it when a goal comes to need other sums


class Journal:
    """One line an entry, each with a checksum, so that a torn or altered line is merely played again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: dict[str, Sums] = {}
        with suppress(OSError):
            for line in path.read_bytes().splitlines():
                checksum, _, entry = line.partition(b" ")
                if entry and checksum == b"%d" % crc32(entry):
                    name, keys, table = json.loads(entry)
                    self.entries[name] = Sums([(metric, subject) for metric, subject in keys], np.array(table))

    def record(self, name: str, sums: Sums) -> None:
        self.entries[name] = sums
        entry = json.dumps([name, sums.keys, sums.table.tolist()], separators=(",", ":")).encode()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(b"\n%d %b" % (crc32(entry), entry))
        except OSError as error:
            raise RunError(
                f"Could not write to {self.path}: {error.strerror}. Try another folder with --data."
            ) from error


def open_journal(data: Path, baseline: Match, goals: Sequence[Goal]) -> Journal:
    """The journal of searches from these rules for goals of these kinds. Those longest unused make room for it."""
    # The name holds what decides the keys of an entry. Entries themselves are named by their rules and games.
    kinds = sorted({(goal.metric, goal.subject or "") for goal in goals})
    path = data / FOLDER / f"{digest(baseline.id, kinds, FORMAT)[:20]}.log"
    with suppress(OSError):  # another search may be tidying too
        if path.exists():
            path.touch()
        others = [each for each in path.parent.glob(f"{'[0-9a-f]' * 20}.log") if each != path]
        for old in sorted(others, key=lambda each: each.stat().st_mtime, reverse=True)[MOST_JOURNALS - 1 :]:
            old.unlink()
    return Journal(path)

import errno
import os
import subprocess
import sys
from pathlib import Path

from numba.core.caching import IndexDataCacheFile

from evenhand_kernels import rule
from evenhand_kernels.compiler.build import compiled
from tests.kernels.compiler.mistakes import write_game


@rule
def tripled(number):
    return 3 * number


def test_code_that_cannot_be_cached_still_runs(tmp_path, monkeypatch):
    refused = []

    def no_room(*arguments):
        refused.append(arguments)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path))
    monkeypatch.setattr(IndexDataCacheFile, "_save_data", no_room)
    assert compiled(tripled, (1,))(14) == 42
    assert len(refused) == 1


TABLES = """
GRID = np.arange(12).reshape(3, 4)
COLUMN, BACKWARDS, LARGE = GRID[:, 1], (GRID[::-1, ::2], 0), np.arange(300_000).reshape(1000, 300).T
"""
PLAY = """
import sys
from numba.core import event
from tests.kernels.games.harness import match_of
with event.install_recorder("numba:compile") as compiles:
    print(match_of(sys.argv[1]).play(0, 1)["total"][0], bool(compiles.buffer))
"""


def test_large_and_strided_tables_are_cached(tmp_path):
    body = "state.total = COLUMN[action + 2] + 10 * BACKWARDS[0][action, 1] + 1000 * LARGE[action + 2, 999]"
    command = [sys.executable, "-c", PLAY, str(write_game(tmp_path, body, TABLES))]
    settings = os.environ | {"EVENHAND_CACHE": str(tmp_path / "cache")}
    for compiles in (True, False):
        ended = subprocess.run(command, env=settings, cwd=Path(__file__).parents[3], capture_output=True, text=True)
        assert (ended.stdout, ended.stderr) == (f"299702109 {compiles}\n", "")

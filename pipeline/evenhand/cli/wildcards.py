"""Windows' shells leave `*` and `~` to the program. Typer would expand every word, and take `deck.*` for files."""

import glob
import os
from collections.abc import Collection, Iterator

WINDOWS = os.name == "nt"
PATH_FLAGS = ("--deck", "--data", "--out")


def paths_expanded(words: list[str], flags_with_values: Collection[str]) -> Iterator[str]:
    for before, word in zip(["", *words], words, strict=False):
        is_path = not word.startswith("-") and (before in PATH_FLAGS or before not in flags_with_values)
        if WINDOWS and is_path and not os.path.lexists(word):
            pattern = os.path.expandvars(os.path.expanduser(word))  # noqa: PTH111  (Path would turn "" into ".")
            yield from sorted(glob.glob(pattern, recursive=True)) or [pattern]  # noqa: PTH207  (it may be absolute)
        else:
            yield word

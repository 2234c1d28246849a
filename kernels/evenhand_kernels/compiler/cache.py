"""Where compiled code is kept between processes: one folder for each piece, locked while in use, with a checksum."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numba

from evenhand_kernels.compiler.location import cache_root
from evenhand_kernels.system.locks import locked


@contextmanager
def cache_folder(key: str) -> Iterator[None]:
    """While this lasts, Numba's cache is the folder for `key`, emptied first if it is not as it was left."""
    folder = cache_root() / "compiled" / key
    folder.parent.mkdir(parents=True, exist_ok=True)
    seal = folder.with_suffix(".sha256")
    with locked(folder.with_suffix(".lock")):
        before = _checksum(folder)
        if not seal.is_file() or seal.read_bytes() != before:
            shutil.rmtree(folder, ignore_errors=True)
            before = b""
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = usual
        if (after := _checksum(folder)) != before:
            with suppress(OSError):  # a full disk only costs another compile
                seal.write_bytes(after)


def _checksum(folder: Path) -> bytes:
    checksum = hashlib.sha256()
    for path in sorted(folder.rglob("*.nb?")):
        checksum.update(path.name.encode() + path.read_bytes())
    return checksum.hexdigest().encode()

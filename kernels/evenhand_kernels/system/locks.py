"""File locks, by which commands keep out of each other's way where the drive allows it."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock

NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


def take_lock(path: Path, blocking: bool = True) -> BaseFileLock:
    """Any thread may release it. Unless `blocking`, raises `filelock.Timeout` if another command has it."""
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=blocking)
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
        _warn_once()
    return lock


@contextmanager
def locked(path: Path) -> Iterator[None]:
    lock = take_lock(path)
    try:
        yield
    finally:
        lock.release()


@cache
def _warn_once() -> None:
    logging.getLogger("evenhand").warning(
        "A drive that evenhand writes to has no file locks, so run only one command at a time."
    )

"""Notes the designer's files that a game reads as it loads: its modules, its sheets, and any other data."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from evenhand_kernels.model.source import NOT_AUTHORS

LARGEST_KEPT = 50_000_000  # bytes
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr")

_noting = threading.local()


@contextmanager
def files_read(main: Path) -> Iterator[dict[Path, bytes]]:
    """The dict is filled at the end, with what each file then holds."""
    _listen()
    found: dict[Path, bytes] = {}
    outer, _noting.names = getattr(_noting, "names", None), []
    try:
        yield found
    finally:
        names, _noting.names = _noting.names, outer
    libraries = [*NOT_AUTHORS, Path(sys.prefix), Path(sys.base_prefix), *map(Path, SYSTEM)]
    libraries = [each for each in libraries if not main.is_relative_to(each)]
    libraries += map(Path, getattr(sys.modules.get("evenhand"), "__path__", ()))
    for name in dict.fromkeys([str(main), *names]):
        with suppress(OSError, ValueError):
            path = Path(source_from_cache(name) if name.endswith(".pyc") else name).resolve()
            is_own = path == main or not any(map(path.is_relative_to, libraries))
            if is_own and path.is_file() and path.stat().st_size <= LARGEST_KEPT:
                found[path] = path.read_bytes()


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (names := getattr(_noting, "names", None)) is not None:
        name, _, flags = arguments
        if not isinstance(name, int) and not flags & (os.O_WRONLY | os.O_RDWR):
            names.append(os.fsdecode(name))

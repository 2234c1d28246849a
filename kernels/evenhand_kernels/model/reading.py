"""Notes the files that a designer's game reads, and leads the reading of a copy to the files that the original read.

A file is read by the game whose code is nearest on the stack, as it loads or later. Its modules carry a tag for that.
"""

import builtins
import io
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.rule import KERNELS
from evenhand_kernels.model.game_copy import GameCopy, digest_of
from evenhand_kernels.model.imports import LIBRARY_FOLDERS
from evenhand_kernels.model.source import NOT_AUTHORS

TAG = "__evenhand_files__"
LARGEST_KEPT = 50_000_000  # bytes
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr")
REDIRECTED = ((builtins, "open"), (io, "open"), (os, "stat"))

_redirecting = threading.RLock()


class Opened(NamedTuple):
    file: Path  # resolved
    digest: str
    content: bytes | None  # None if it is too large to keep
    is_relative: bool
    is_late: bool  # read in `prepare` or `__init__`
    import_depths: list[int]  # which of its parents were on `sys.path`


class SheetRead(NamedTuple):
    name: str
    tabs: list[str]
    file: Path
    text: Callable[[], str]  # gives a CSV of what was read from it


class FilesRead(dict[Path, bytes]):
    """What each file held that was read as the game loaded."""

    def __init__(self, main: Path | None = None) -> None:
        self.main, self.cwd, self.is_loading = main, Path.cwd() if main else Path(), True
        self.kept = GameCopy.around(main) if main else None  # if the game is the copy in a report's folder
        self.opened: dict[Path, Opened] = {}  # by the game's own code, and by the full path that it asked for
        self.sheets: list[SheetRead] = []
        self._is_fixed = False

    def __reduce__(self) -> tuple[Any, ...]:
        """They are not sent to a cluster."""
        return FilesRead, ()

    def fix_data(self) -> list[str]:
        """The digests of the data files so far. No file may be read from now on, as an edit to it would be missed."""
        self._is_fixed = True
        return sorted(each.digest for each in self.opened.values() if each.file.suffix != ".py")

    def note(self, name: str) -> None:
        asked = _full(name)
        if not self.main or not asked.is_file() or _is_a_librarys(file := asked.resolve(), self.main):
            return
        if self._is_fixed and file.suffix != ".py":
            raise RulesMistake(f"This reads {file.name} during play. Read it once, at the top of the game's file.")
        if asked in self.opened:
            return
        if self.kept:
            self.kept.check_read(file)
        content = file.read_bytes() if file.stat().st_size <= LARGEST_KEPT else None
        roots = [Path(each).resolve() for each in sys.path if file.suffix == ".py"]
        depths = [depth for depth, parent in enumerate(file.parents) if parent in roots]
        self.opened[asked] = Opened(file, digest_of(file), content, not Path(name).anchor, not self.is_loading, depths)
        if self.is_loading and content is not None:
            self[file] = content

    def note_sheet(self, sheet: SheetRead) -> None:
        if self.is_loading:
            self[sheet.file] = sheet.file.read_bytes()
            self.sheets.append(sheet)

    @contextmanager
    def redirected(self) -> Iterator[None]:
        """An audit hook cannot change what is opened, so the functions themselves are replaced meanwhile."""
        with ExitStack() as undoing:
            if self.kept:
                undoing.enter_context(_redirecting)
                for module, name in REDIRECTED:
                    undoing.callback(setattr, module, name, plain := getattr(module, name))
                    setattr(module, name, _redirect(plain))
            yield


@contextmanager
def files_read(main: Path) -> Iterator[FilesRead]:
    """Run the game's file within this, with the `TAG` among its globals."""
    _listen()
    files = FilesRead(main)
    files.note(str(main))
    with files.redirected(), ExitStack() as undoing:
        if files.kept and files.kept.start:
            files.kept.start.mkdir(parents=True, exist_ok=True)
            undoing.enter_context(chdir(files.kept.start))
        yield files
    files.is_loading = False
    if files.kept:
        files.kept.check_loaded()


def reader_at(frame: FrameType | None) -> FilesRead | None:
    """None if the file is for evenhand itself, or for a library that is being imported."""
    while frame and TAG not in frame.f_globals:
        file, is_import = frame.f_code.co_filename, frame.f_code.co_name == "<module>"
        if file.startswith(_ours()) or (is_import and file.startswith(LIBRARY_FOLDERS)):
            return None
        frame = frame.f_back
    return frame.f_globals[TAG] if frame else None


def _is_a_librarys(file: Path, main: Path) -> bool:
    libraries = [*NOT_AUTHORS, Path(sys.prefix), Path(sys.base_prefix), *map(Path, SYSTEM)]
    libraries = [each for each in libraries if not main.is_relative_to(each)]
    return file != main and (any(map(file.is_relative_to, libraries)) or str(file).startswith(_ours()))


def _ours() -> tuple[str, ...]:
    return tuple(f"{each}{os.sep}" for each in (KERNELS, *getattr(sys.modules.get("evenhand"), "__path__", ())))


def _full(name: str) -> Path:
    return Path(os.path.abspath(name))  # noqa: PTH100  (`resolve` would follow links)


def _redirect(plain: Callable[..., Any]) -> Callable[..., Any]:
    def redirected(*arguments: Any, **keywords: Any) -> Any:
        files, name = reader_at(sys._getframe(1)), arguments[0] if arguments else None
        mode = arguments[1] if arguments[1:] else keywords.get("mode", "r")
        if files and files.kept and isinstance(name, str | Path) and set(mode) <= set("rbt"):
            found = files.kept.find(asked := _full(str(name)))
            arguments = (name if found == asked else found, *arguments[1:])
        return plain(*arguments, **keywords)

    return redirected


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & (os.O_WRONLY | os.O_RDWR):
        caller = sys._getframe().f_back
        while caller and caller.f_code.co_qualname == "_redirect.<locals>.redirected":
            caller = caller.f_back
        if (files := reader_at(caller)) is not None:
            name = os.fsdecode(arguments[0])
            with suppress(ValueError):
                name = source_from_cache(name) if name.endswith(".pyc") else name
            with suppress(OSError):
                files.note(name)

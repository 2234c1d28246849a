"""Paths as a study writes them. Those of this machine stay out of what may be sent to others."""

import os
import re
from pathlib import Path

from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import SYSTEM, note_privately, private_note, seal

MAY_BE_A_PATH = re.compile(r"(?:(?<![\w.<}~/\\])|(?<=\\n))(?:[A-Za-z]:)?[\\/]+(?=\w)")
END_OF_A_NAME = re.compile(r"""[\\/]+|[\s"'`,;)<&]|$""")
ALIAS = re.compile(r"folder-[0-9a-f]{12}")
LONGEST_PATH = 400


def beside(folder: Path, written: str) -> Path:
    """A path in a study, which may have been written on Windows. It is tidied, as receipts and refusals show it."""
    if "\0" in written:
        raise InputError(f"{written!r} is not a path.")
    path = folder / written.replace("\\", "/")
    path, here = Path(os.path.realpath(path.parent), path.name), Path().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path


def is_too_wide(folder: Path) -> bool:
    """Whether it holds all of the user's files, and so is no project."""
    return folder == folder.parent or _home().is_relative_to(folder)


def from_here(path: Path) -> str | None:
    """The way to a path within the current folder; None if there is none, or it might name the user."""
    here, path = Path.cwd(), path.resolve()
    is_near = path.is_relative_to(here) and (here == _home() or not is_too_wide(here))
    return path.relative_to(here).as_posix() if is_near else None


def path_from(folder: Path, file: Path) -> str:
    """Relative, so that a project can be moved; but whole where the two are in no one folder, as on two drives."""
    folder = Path(os.path.realpath(folder))
    together = folder.parts[:2] == file.parts[:2]
    return Path(os.path.relpath(file, folder) if together else file).as_posix()


def discreet_path_from(folder: Path, file: Path) -> str:
    """Beyond the project, a folder goes by an alias that only this machine understands."""
    if from_here(folder) and from_here(file):
        return path_from(folder, file)
    note_privately(alias := _alias(file.parent), str(file.parent))
    return f"{alias}/{file.name}"


def without_alias(written: str) -> str:
    alias, _, name = written.partition("/")
    if not ALIAS.fullmatch(alias):
        return written
    if folder := private_note(alias):
        return f"{folder}/{name}"
    raise InputError(f"Only the computer that made this report can find its run, {name}. Name that run's folder.")


def without_paths(text: str, project: Path | None = None, start: Path | None = None) -> str:
    """Each folder of this machine that is named in full gets an alias, or in the project, its way from `start`."""
    parts, done = [], 0
    for found in MAY_BE_A_PATH.finditer(text) if "/" in text or "\\" in text else ():
        if found.start() < done or not (written := _folder_at(text, found.start(), found.end())):
            continue
        folder = Path(os.path.realpath(written))
        if project and folder.is_relative_to(project):
            shown = Path(os.path.relpath(folder, start)).as_posix()
        elif len(folder.parts) > 2 or folder in (Path.cwd(), _home()):  # "/data" may be the end of a longer path
            shown = _alias(folder)
        else:
            continue
        parts += [text[done : found.start()], shown]
        done = found.start() + len(written)
    return "".join([*parts, text[done:]])


def file_without_paths(content: bytes, project: Path | None = None, start: Path | None = None) -> bytes:
    return without_paths(content.decode(errors="surrogateescape"), project, start).encode(errors="surrogateescape")


def _folder_at(text: str, start: int, name: int) -> str:
    """The longest that exists, and is not the system's. A name may hold spaces and apostrophes."""
    longest = ""
    for end in END_OF_A_NAME.finditer(text, name, start + LONGEST_PATH):
        if os.path.isdir(written := text[start : end.start()]):  # noqa: PTH112  (Path.is_dir raises for a long name)
            longest = written
        elif end[0][:1] in "\\/\n":
            break
    return "" if any(map(Path(longest).is_relative_to, SYSTEM)) else longest


def _home() -> Path:
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111  (Path.home raises if there is none)


def _alias(folder: Path) -> str:
    return f"folder-{seal(str(folder))}"

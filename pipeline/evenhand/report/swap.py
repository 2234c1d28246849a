"""Changes several files together: all of them, or none."""

import logging
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from evenhand_kernels.errors import InputError

STAGING = ".evenhand-staging"


class Step(NamedTuple):
    file: Path
    content: bytes | None  # None removes it
    warning: str = ""  # for when all is done


def swap(steps: Sequence[Step], within: Path) -> None:
    """Take the steps in their order. If one fails, those before it are undone. Lock the folder `within` first."""
    staging, done = within / STAGING, 0
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir()
    try:
        for number, step in enumerate(steps):  # a full disk shows here, before anything is touched
            if step.content is not None:
                (staging / f"new-{number}").write_bytes(step.content)
        for number, step in enumerate(steps):
            _take(step, staging / f"new-{number}", staging / f"old-{number}")
            done += 1
    except BaseException:
        with suppress(OSError):
            for number in reversed(range(done)):
                _undo(steps[number].file, staging / f"old-{number}")
        raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    for step in steps:
        if step.warning:
            logging.getLogger("evenhand").warning("%s", step.warning)


def in_use(file: Path, error: OSError) -> InputError:
    return InputError(
        f"{file} cannot be replaced ({error.strerror}), so nothing was changed. If it is open in a program such as "
        "Excel, close this file and run the command again. Or choose another folder with --out."
    )


def _take(step: Step, new: Path, old: Path) -> None:
    step.file.parent.mkdir(parents=True, exist_ok=True)
    try:
        if step.content is None:
            step.file.replace(old)
            return
        if step.file.exists():
            shutil.copy2(step.file, old)  # not moved, so that the file is never missing
        new.replace(step.file)
    except PermissionError as error:
        raise in_use(step.file, error) from error


def _undo(file: Path, old: Path) -> None:
    if old.exists():
        shutil.move(old, file)
    else:
        file.unlink()

"""Plays the later studies of a command in the time that the earlier ones leave free.

Compiling, adding up and drawing each use one core. A second process, of the lowest priority, takes the others. It
shares nothing with the command but the stored runs and compiled code, which have their own locks.
"""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from evenhand.analysis.workflow import play
from evenhand.cli.flags import MachineFlags
from evenhand.runs import Workers
from evenhand.runs.processes import process_pool
from evenhand.runs.threads import usable_cores
from evenhand.study import Overrides, load_study

LOWEST_PRIORITY = 19


@contextmanager
def playing_ahead(targets: Sequence[str | Path], overrides: Overrides, machine: MachineFlags) -> Iterator[None]:
    if not targets or machine.workers or machine.scheduler or usable_cores() < 2 or not hasattr(os, "nice"):
        yield
        return
    pool = process_pool(1)
    try:
        pool.submit(_play, targets, overrides, machine.data)  # if it fails, the command meets the same fault itself
        yield
    finally:
        pool.shutdown(wait=True, kill_workers=True)


def _play(targets: Sequence[str | Path], overrides: Overrides, data: Path) -> None:
    """From the last study back, so that the two seldom want the same run."""
    os.nice(LOWEST_PRIORITY)
    logging.disable(logging.INFO)
    with Workers() as workers:
        for target in reversed(targets):
            play(load_study(target, overrides), data, workers)

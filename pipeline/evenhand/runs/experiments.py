"""Experiments on cards, played on this machine. Their trials are kept in a cache, which may be deleted."""

import io
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import numpy as np

from evenhand.runs.progress import Meter
from evenhand.runs.workers import Workers
from evenhand_kernels.facade import Experiment, Trials

CACHE = ".cards"


def trials_of(experiment: Experiment, games: range, data: Path, workers: Workers) -> Trials:
    match = experiment.match
    file = data / CACHE / f"{match.game.id}-{experiment.id}-{games.start}-{games.stop}.npz"
    if not match.debug and (kept := _kept(file)):
        return kept
    trials = workers.experiment(experiment, games, Meter(workers.progress, len(games), about="the cards"))
    if not match.debug:
        _keep(trials, file)
    return trials


def clear_cache(data: Path) -> None:
    for file in (data / CACHE).glob("*.npz"):
        file.unlink(missing_ok=True)


def _kept(file: Path) -> Trials | None:
    try:
        with np.load(io.BytesIO(file.read_bytes()), allow_pickle=False) as stored:
            arrays = (stored[name] for name in Trials._fields)
            return Trials(*(each if each.ndim else each.item() for each in arrays))
    except (OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error):
        return None


def _keep(trials: Trials, file: Path) -> None:
    unfinished = file.with_stem(uuid4().hex)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(unfinished, **trials._asdict())
        unfinished.replace(file)
    with suppress(OSError):
        unfinished.unlink(missing_ok=True)

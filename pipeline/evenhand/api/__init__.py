"""The functions that a notebook calls. Each takes a target and the settings that the commands take as flags."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import pandas as pd

from evenhand import DEFAULT_DATA
from evenhand.analysis import Results, workflow
from evenhand.runs import Workers
from evenhand.study import Overrides, load_study
from evenhand.study.model import Study
from evenhand_kernels.errors import InputError, RunError, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Settings(TypedDict, total=False):
    """Each means what the flag of that name does."""

    set: Mapping[str, object]
    vary: Mapping[str, Sequence[object]]
    deck: str | Path | Sequence[str | Path]
    count_column: str
    name_column: str
    sheet: str
    bots: str | Sequence[str]
    games: int
    precision: float
    seed: int
    tolerance: float
    target_win_rate: float
    workers: int
    scheduler: str
    data: str | Path


def simulate(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """One row a game, in memory: the stored columns, and `variant` and `bots` as the index."""
    study = _study(target, settings)
    with _workers(settings) as workers:
        runs = workflow.play(study, Path(settings.get("data", DEFAULT_DATA)), workers)
    frames = {(variant, str(bots)): run.frame() for (variant, bots), run in runs.items()}
    return pd.concat(frames, names=["variant", "bots", None]).droplevel(2)


def findings(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a report's `findings.csv`: win rates, ties and lengths, with intervals and verdicts."""
    return _results(_study(target, settings), settings).findings_frame


def compare(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a comparison's `differences.csv`: each variant against its baseline."""
    study = _study(target, settings, comparing=True)
    workflow.require_variants(study)
    return _results(study, settings).differences_frame


def charts(target: str | Path, **settings: Unpack[Settings]) -> "dict[str, Figure]":
    """The charts of the report, as Matplotlib figures by name."""
    from evenhand import report

    return {chart.name: chart.figure() for chart in report.charts(_results(_study(target, settings), settings))}


def _study(target: str | Path, settings: Settings, comparing: bool = False) -> Study:
    for name in settings.keys() - Settings.__annotations__.keys():
        raise InputError(f"There is no setting '{name}'. {suggestion(name, Settings.__annotations__)}")
    given: dict[str, Any] = {name: value for name, value in settings.items() if name in Overrides.__annotations__}
    for name in ("bots", "deck"):
        if isinstance(given.get(name), str | Path):
            given[name] = [given[name]]
    return load_study(target, Overrides(**given, comparing=comparing))


def _workers(settings: Settings) -> Workers:
    return Workers(settings.get("workers"), settings.get("scheduler"))


def _results(study: Study, settings: Settings) -> Results:
    with _workers(settings) as workers:
        return workflow.results_of(study, Path(settings.get("data", DEFAULT_DATA)), workers)

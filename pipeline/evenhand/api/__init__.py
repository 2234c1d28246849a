"""The functions that a notebook calls. Each takes a target and the settings that the commands take as flags."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from evenhand import DEFAULT_DATA
from evenhand.analysis import Results, workflow
from evenhand.analysis.cards.frames import cards_frame, pairs_frame
from evenhand.api.settings import Settings, checked_settings, checked_target
from evenhand.runs import Workers
from evenhand.study import Overrides, load_study
from evenhand.study.model import Study
from evenhand_kernels.errors import InputError, RunError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def simulate(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """One row a game, in memory: the stored columns, and `variant` and `bots` as the index."""
    given = checked_settings(settings)
    study = _study(target, given)
    with _workers(given) as workers:
        runs = workflow.play(study, Path(given.get("data", DEFAULT_DATA)), workers)
    frames = {(variant, str(bots)): run.frame() for (variant, bots), run in runs.items()}
    return pd.concat(frames, names=["variant", "bots", None]).droplevel(2)


def findings(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a report's `findings.csv`: win rates, ties and lengths, with intervals and verdicts."""
    given = checked_settings(settings)
    results = _results(_study(target, given), given)
    if results.playtests:
        from evenhand.report.sections.playtests import sheet_of

        results.findings_frame.attrs["playtests"] = sheet_of(results.playtests).to_dict("records")
    return results.findings_frame


def compare(target: str | Path | Sequence[str | Path], **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a comparison's `differences.csv`: each variant, or further target, against its baseline."""
    first, *others = map(checked_target, target if isinstance(target, list | tuple) and target else [target])
    given = checked_settings(settings)
    study = _study(first, given, comparing=True, rivals=tuple(others))
    workflow.require_variants(study)
    return _results(study, given).differences_frame


def cards(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of `cards.csv`: what each card is worth, and its verdict. `attrs["pairs"]` lists the pairs."""
    given = checked_settings(settings)
    appraisals = _results(_study(target, given, appraising=True), given).cards
    found = cards_frame(appraisals)
    found.attrs["pairs"] = pairs_frame(appraisals).to_dict("records")
    return found


def charts(target: str | Path, **settings: Unpack[Settings]) -> "dict[str, Figure]":
    """The charts of the report, as Matplotlib figures by name."""
    from evenhand import report

    given = checked_settings(settings)
    found = report.charts(_results(_study(target, given), given))
    return report.Figures({chart.name: chart.figure() for chart in found})


def _study(target: str | Path, given: Mapping[str, Any], **purpose: Any) -> Study:
    flags = {name: value for name, value in given.items() if name in Overrides.__annotations__}
    return load_study(checked_target(target), Overrides(**flags, **purpose))


def _workers(given: Mapping[str, Any]) -> Workers:
    return Workers(given.get("workers"), given.get("scheduler"))


def _results(study: Study, given: Mapping[str, Any]) -> Results:
    with _workers(given) as workers:
        return workflow.results_of(study, Path(given.get("data", DEFAULT_DATA)), workers)

"""The functions that a notebook calls. Each takes a target and the settings that the commands take as flags."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from evenhand.analysis import Results
from evenhand.analysis.cards.frames import cards_frame, pairs_frame
from evenhand.api.settings import Settings, checked_settings, checked_target
from evenhand.conducting.inside import timeline_of
from evenhand.conducting.playing import Runner
from evenhand.conducting.results import results_of
from evenhand.defaults import DEFAULT_DATA
from evenhand.runs import Workers
from evenhand.study import CardsRequest, CompareRequest, MetaRequest, Overrides, PlayRequest, Request
from evenhand_kernels.errors import InputError, RunError

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def simulate(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """One row a game, in memory: the stored columns, and `variant` and `bots` as the index."""
    call = _Call(settings)
    study = PlayRequest(checked_target(target), call.flags).study()
    with call.workers as workers:
        runs = Runner(study, call.data, workers).play(study)
    frames = {(variant, str(bots)): run.frame() for (variant, bots), run in runs.items()}
    return pd.concat(frames, names=["variant", "bots", None]).droplevel(2)


def findings(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a report's `findings.csv`: win rates, ties and lengths, with intervals and verdicts."""
    call = _Call(settings)
    results = call.results(Request(checked_target(target), call.flags))
    if results.playtests:
        results.findings_frame.attrs["playtests"] = results.playtests_frame.to_dict("records")
    return results.findings_frame


def compare(target: str | Path | Sequence[str | Path], **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of a comparison's `differences.csv`: each variant, or further target, against its baseline."""
    first, *others = map(checked_target, target if isinstance(target, list | tuple) and target else [target])
    call = _Call(settings)
    return call.results(CompareRequest(first, call.flags, tuple(others))).differences_frame


def cards(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """The rows of `cards.csv`: what each card is worth, and its verdict. `attrs["pairs"]` lists the pairs."""
    call = _Call(settings)
    appraisals = call.results(CardsRequest(checked_target(target), call.flags)).cards
    found = cards_frame(appraisals)
    found.attrs["pairs"] = pairs_frame(appraisals).to_dict("records")
    return found


def meta(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """A row for each deck that players will meet. `attrs` has `matchups`, and the rest of what `--json` prints."""
    from evenhand.conducting.metagame import metagame_of

    call = _Call(settings)
    study = MetaRequest(checked_target(target), call.flags).study()
    with call.workers as workers:
        found = metagame_of(study, call.data, workers).as_json()
    decks = pd.DataFrame(found.pop("decks"))
    decks.attrs |= found
    return decks


def timeline(target: str | Path, **settings: Unpack[Settings]) -> pd.DataFrame:
    """A row for each game, round and seat, with every number and the size of every pile as that round ends."""
    call = _Call(settings)
    study = Request(checked_target(target), call.flags).study()
    study.require_playable()
    with call.workers as workers:
        return timeline_of(study, Runner(study, call.data, workers))


def charts(target: str | Path, **settings: Unpack[Settings]) -> "dict[str, Figure]":
    """The charts of the report, as Matplotlib figures by name."""
    from evenhand import report

    call = _Call(settings)
    found = report.charts(call.results(Request(checked_target(target), call.flags)))
    return report.Figures({chart.name: chart.figure() for chart in found})


class _Call:
    """The keywords of one call, parted into those of the machine and those of the study."""

    def __init__(self, settings: Mapping[str, object]) -> None:
        given = checked_settings(settings)
        self.data = Path(given.pop("data", DEFAULT_DATA))
        self.workers = Workers(given.pop("workers", None), given.pop("scheduler", None))
        self.flags = Overrides(**given)

    def results(self, request: Request) -> Results:
        study = request.study()
        with self.workers as workers:
            return results_of(study, self.data, workers)

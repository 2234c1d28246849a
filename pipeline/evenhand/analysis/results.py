"""What analysis finds: the rows of `findings.csv` and `differences.csv`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import pandas as pd

from evenhand.analysis.cards.records import Appraisals
from evenhand.analysis.inside.records import Insides
from evenhand.analysis.metrics import Subject
from evenhand.analysis.playtests import Check
from evenhand.study.model import Study
from evenhand_kernels.facade import Bot, Learning, LineUp, Weights


class Finding(NamedTuple):
    """`subject` and `verdict` are empty where there is none."""

    variant: str
    players: int
    bots: LineUp
    metric: str
    subject: str
    estimate: float
    low: float
    high: float
    games: int
    verdict: str = ""
    parts: Subject = Subject()  # the subject, in its parts. This is no column


class Difference(NamedTuple):
    baseline: str
    variant: str
    bots: LineUp
    metric: str
    subject: str
    difference: float
    low: float
    high: float
    games: int
    verdict: str = ""

    @property
    def measure(self) -> tuple[str, str]:
        return self.metric, self.subject


Figure = TypeVar("Figure", Finding, Difference)

NUMBER_TYPES = {"players": "int64", "games": "int64"} | dict.fromkeys(("estimate", "difference", "low", "high"), float)


@dataclass(frozen=True)
class Results:
    study: Study
    findings: Sequence[Finding]
    differences: Sequence[Difference]  # none if the study has one variant
    lessons: Mapping[Bot, Learning] = field(default_factory=dict)  # all that each learnt of the baseline
    weights: Mapping[Bot, Weights] = field(default_factory=dict)  # those that played the baseline
    cards: Appraisals = field(default_factory=dict)  # the baseline's strongest first
    playtests: Sequence[Check] = ()
    insides: Insides = field(default_factory=dict)

    @cached_property
    def findings_frame(self) -> pd.DataFrame:
        return frame(self.findings, Finding._fields)

    @cached_property
    def differences_frame(self) -> pd.DataFrame:
        return frame(self.differences, Difference._fields)

    @property
    def playtests_frame(self) -> pd.DataFrame:
        header = ["measure", "bots", "playtests", "real", "expected", "low", "high", "chance", "surprising"]
        rows = [
            (c.measure.name, str(c.bots), len(c.real), c.mean, c.expected, c.low, c.high, c.p_value, c.surprising)
            for c in self.playtests
        ]
        return pd.DataFrame(rows, columns=header)


def frame(rows: Iterable[tuple[object, ...]], columns: Sequence[str] = ()) -> pd.DataFrame:
    """Named tuples as a frame of numbers and text, each row once. `columns` are needed only if there may be no rows."""
    found = pd.DataFrame(list(rows), columns=list(columns) or None).drop(columns="parts", errors="ignore")
    found["bots"] = found["bots"].map(str)
    return found.astype({name: NUMBER_TYPES.get(str(name), str) for name in found}).drop_duplicates(ignore_index=True)

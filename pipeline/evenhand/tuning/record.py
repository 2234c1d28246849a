"""What `tune` or `sensitivity` found, kept in its report's folder so that a later report or export can show it."""

import json
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evenhand.analysis import Results
from evenhand.analysis.inside.records import COMEBACKS, DECIDED, HOPELESS
from evenhand.analysis.metrics import BY_COUNTER
from evenhand.tuning.outcome import Confirmed, GoalCheck, Tuned
from evenhand.tuning.sensitivity import Sensitivity, Step
from evenhand_kernels.facade import digest

RECORD = ".evenhand-answer.json"
FORMAT = 1
NOT_IN_THE_FORMAT = (DECIDED, COMEBACKS, HOPELESS, BY_COUNTER)  # its digest of the findings does not cover these
AVERAGES = ("win_rate_seat", "win_rate_team", "mean")  # which the same games give in every release
COUNTS = [each.name for each in fields(Tuned) if each.type in (int, bool) and each.name != "simulated"]


def record_of(found: Tuned | Sensitivity) -> bytes:
    record: dict[str, object] = {"format": FORMAT, "figures": _figures(found.results.findings_frame, found.results)}
    if isinstance(found, Sensitivity):
        record |= {"steps": found.steps, "untried": found.untried, "screened_out": found.screened_out}
    else:
        record |= {name: getattr(found, name) for name in COUNTS}
        record["rules"] = [
            vars(each) | {"checks": [check._asdict() | {"bots": str(check.bots)} for check in each.checks]}
            for each in (found.before, *found.finalists)
        ]
    return json.dumps(record).encode()


def recalled(folder: Path, results: Results) -> Tuned | Sensitivity | None:
    """What the folder's record holds, if it is about these very results."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] != FORMAT or not _is_about(record["figures"], results, folder):
            return None
        if "steps" in record:
            steps = {name: Step(*step) for name, step in record["steps"].items()}
            return Sensitivity(results, steps, record["untried"], record.get("screened_out", ()))
        before, *finalists = (_confirmed(each, results) for each in record["rules"])
        return Tuned(before, finalists, results, simulated=0, **{name: record[name] for name in COUNTS})
    return None


def _confirmed(rules: dict[str, Any], results: Results) -> Confirmed:
    line_ups = {str(bots): bots for variant in results.study.variants for bots in variant.games}
    checks = [GoalCheck(**check | {"bots": line_ups[check["bots"]]}) for check in rules["checks"]]
    return Confirmed(rules["options"], rules["changes"], checks)


def _is_about(figures: str, results: Results, folder: Path) -> bool:
    """An earlier release drew other findings from the same games. Its record is known by those in the folder."""
    if figures == _figures(now := results.findings_frame, results):
        return True
    exact = dict.fromkeys(("estimate", "low", "high"), float)  # read as text, since pandas may drop the last digit
    then = pd.read_csv(folder / "findings.csv", dtype=dict.fromkeys(("variant", "subject", *exact), str)).astype(exact)
    old, new = (each.loc[each["metric"].isin(AVERAGES), ["estimate", "games"]].to_numpy(float) for each in (then, now))
    return figures == _figures(then, results) and old.shape == new.shape and np.allclose(old, new, rtol=1e-9)


def _figures(findings: pd.DataFrame, results: Results) -> str:
    figures = findings[~findings["metric"].isin(NOT_IN_THE_FORMAT)].reset_index(drop=True)
    return digest(figures.to_csv(float_format="%.9g"), [each.options for each in results.study.variants])

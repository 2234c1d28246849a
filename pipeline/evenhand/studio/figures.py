"""The findings with a change and without it, as the Tweak screen shows them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.analysis import BALANCE_METRICS, Finding
from evenhand.analysis.metrics import UNLEARNT
from evenhand.report import words
from evenhand.study import Study

TIES, DRAWS = ("tie_rate", ""), ("draw_rate", "")
OTHERS = {TIES: "Games that tie", DRAWS: "Games left drawn", ("mean", "turns"): "Turns", ("mean", "rounds"): "Rounds"}
DOUBTS = {
    "distinct_games": "These bots only repeat a few games.",
    UNLEARNT: "The bot is not shown to beat random play.",
}
MOST_NAMED = 2
FEWEST_DRAWS = 0.005  # of the games

Findings = Mapping[tuple[str, str], Finding]  # by metric and subject


def figures_of(before: Sequence[Finding], after: Sequence[Finding], study: Study) -> dict[str, Any]:
    old, new = ({(row.metric, row.subject): row for row in each} for each in (before, after))
    seats, orders = ([row.estimate for row in after if row.metric == each] for each in BALANCE_METRICS[:2])
    metrics = [each for each in BALANCE_METRICS if each != "win_rate_order" or seats != orders]
    rates = [key for metric in metrics for key in dict.fromkeys([*new, *old]) if key[0] == metric]
    others = [key for key in OTHERS if key in new and (new[key].estimate or key[0] != "mean")]
    if DRAWS in others and not any(map(_has_draws_to_tell, (old, new))):
        others.remove(DRAWS)
    rows = [
        {
            "name": OTHERS.get(key) or f"Wins: {words.label(*key)}",
            "is_rate": key[0] != "mean",
            "fair": _fair_for(new[key], new, study) if key in rates and key in new else None,
            "before": _figure(old.get(key)),
            "after": _figure(new.get(key)),
            "difference": _difference(old.get(key), new.get(key)),
        }
        for key in rates + others
    ]
    verdicts = {side: _verdict(each, rates, study) for side, each in (("before", old), ("after", new))}
    return {"rows": rows, "verdicts": verdicts}


def _has_draws_to_tell(found: Findings) -> bool:
    return DRAWS in found and FEWEST_DRAWS <= found[DRAWS].estimate != found[TIES].estimate


def _figure(row: Finding | None) -> dict[str, Any] | None:
    if row is None:
        return None
    low, high = (row.low, row.high) if row.low <= row.high else (None, None)
    return {"value": row.estimate, "low": low, "high": high, "verdict": row.verdict}


def _difference(old: Finding | None, new: Finding | None) -> dict[str, Any] | None:
    """Its interval treats the two as unrelated. They share their luck, so it errs on the wide side."""
    if not (old and new):
        return None
    change, reach = new.estimate - old.estimate, math.hypot(old.high - old.low, new.high - new.low) / 2
    return _figure(new._replace(estimate=change, low=change - reach, high=change + reach, verdict=""))


def _fair_for(row: Finding, found: Findings, study: Study) -> float | None:
    own = (each for each in found.values() if each.metric == "own_fair_share")
    fair = next((each for each in own if (each.parts.group, each.parts.name) == (row.metric, row.subject)), None)
    fair = fair or found.get(("fair_share", ""))
    return fair.estimate if fair else study.target_win_rate


def _verdict(found: Findings, keys: Sequence[tuple[str, str]], study: Study) -> dict[str, str]:
    rates = [found[key] for key in keys if key in found]
    word = found["imbalance", ""].verdict if ("imbalance", "") in found else ""
    if ("fair_share", "") not in found:
        aim = f" The aim is {words.percent(study.target_win_rate)}." if study.target_win_rate is not None else ""
        text = f"The players win {words.percent(rates[0].estimate)} of their games.{aim}"
    else:
        text = _who_is_ahead(rates, {row: row.estimate - (_fair_for(row, found, study) or 0) for row in rates})
    doubts = [doubt for metric, doubt in DOUBTS.items() if (metric, "") in found]
    if not word and not doubts and ("imbalance", "") in found:
        doubts = ["That gives no verdict, as too many games are drawn or capped, or these bots play at random."]
    return {"word": words.verdict(word), "text": " ".join([text, *doubts])}


def _who_is_ahead(rates: Sequence[Finding], excess: Mapping[Finding, float]) -> str:
    def named(rows: Sequence[Finding]) -> str:
        names = [f"{words.who(row.metric, row.subject)} ({words.percent(row.estimate)})" for row in rows]
        return words.listed(names, MOST_NAMED)

    unfair = sorted((row for row in rates if row.verdict == "unfair"), key=lambda row: -abs(excess[row]))
    strong, weak = [row for row in unfair if excess[row] > 0], [row for row in unfair if excess[row] < 0]
    best = max(rates, key=excess.__getitem__)
    ahead = f"Too strong: {named(strong)}." if strong else f"Furthest ahead: {named([best])}."
    fair = words.percent(best.estimate - excess[best])
    return f"{ahead}{f' Too weak: {named(weak)}.' if weak else ''} A fair share is {fair}."

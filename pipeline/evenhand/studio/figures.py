"""The findings with a change and without it, as the Tweak screen shows them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.analysis import BALANCE_METRICS, Finding
from evenhand.analysis.metrics import UNLEARNT
from evenhand.report import words
from evenhand.study import Study

TIES, SHARED_WINS, DRAWS = ("tie_rate", ""), ("tie_break_rate", "shared"), ("draw_rate", "")
OTHERS = {
    TIES: "Games that tie",
    SHARED_WINS: "Games with a shared win",
    DRAWS: "Games left drawn",
    ("mean", "turns"): "Turns",
    ("mean", "rounds"): "Rounds",
}
DOUBTS = {
    "distinct_games": "These bots only repeat a few games.",
    UNLEARNT: "The bot is not shown to beat random play.",
}
MOST_NAMED = 2
FEWEST_TOLD = 0.005  # of the games

Findings = Mapping[tuple[str, str], Finding]  # by metric and subject


def figures_of(before: Sequence[Finding], after: Sequence[Finding], study: Study) -> dict[str, Any]:
    old, new = ({(row.metric, row.subject): row for row in each} for each in (before, after))
    seats, orders = ([row.estimate for row in after if row.metric == each] for each in BALANCE_METRICS[:2])
    metrics = [each for each in BALANCE_METRICS if each != "win_rate_order" or seats != orders]
    rates = [key for metric in metrics for key in dict.fromkeys([*new, *old]) if key[0] == metric]
    others = [key for key in OTHERS if key in new and (new[key].estimate or key[0] != "mean")]
    for key, like in ((DRAWS, [TIES]), (SHARED_WINS, [TIES, DRAWS])):
        if key in others and not any(_adds_to(like, key, each) for each in (old, new)):
            others.remove(key)
    # With another number of rivals, every win rate moves, and that tells nothing.
    has_other_sides = ("fair_share", "") in new and any((key in old) != (key in new) for key in rates)
    rows = []
    for key in rates + others:
        fair = [_fair_for(each[key], each, study) if key in rates and key in each else None for each in (old, new)]
        rows.append(
            {
                "name": OTHERS.get(key) or f"Wins: {words.label(*key)}",
                "is_rate": key[0] != "mean",
                "before": _figure(old.get(key), fair[0]),
                "after": _figure(new.get(key), fair[1]),
                "difference": None if key in rates and has_other_sides else _difference(old.get(key), new.get(key)),
            }
        )
    verdicts = {side: _verdict(each, rates, study) for side, each in (("before", old), ("after", new))}
    return {"rows": rows, "verdicts": verdicts}


def _adds_to(others: Sequence[tuple[str, str]], key: tuple[str, str], found: Findings) -> bool:
    rate = found[key].estimate if key in found else 0
    return rate >= FEWEST_TOLD and all(found[each].estimate != rate for each in others if each in found)


def _figure(row: Finding | None, fair: float | None = None) -> dict[str, Any] | None:
    if row is None:
        return None
    low, high = (row.low, row.high) if row.low <= row.high else (None, None)
    return {"value": row.estimate, "low": low, "high": high, "verdict": row.verdict, "fair": fair}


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
    if word == "undecided" and not doubts:
        doubts = [f"These games cannot tell whether all are within {words.exact_points(study.tolerance)} of it."]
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

"""Appraisals as tables: `cards.csv`, `card-parts.csv` and `pairs.csv`."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from evenhand.analysis.cards.records import WHEN_DRAWN, Appraisals, CardWorth, Estimate
from evenhand_kernels.facade import assignments


def described(card: CardWorth) -> dict[str, Any]:
    """Without the parts that have a figure for each verb, stage or role."""
    suggestion = card.suggestion
    return {
        "card": card.card,
        "offered": card.offered,
        "taken": card.taken,
        **figures("worth", card.worth),
        "verdict": card.verdict,
        "measure": card.measure,
        "trials": card.worth.trials,
        "when_drawn": card.by_verb.get(WHEN_DRAWN, Estimate()).value,
        "cost": card.cost,
        **figures("excess", card.excess, "excess_"),
        "suggested_cost": suggestion.cost if suggestion else math.nan,
        "suggested_change": ", ".join(assignments(suggestion.changes)) if suggestion else "",
        "suggested_excess": suggestion.excess.value if suggestion else math.nan,
        "suggested_verdict": suggestion.verdict if suggestion else "",
    }


def parts(card: CardWorth) -> dict[str, Mapping[str, Estimate]]:
    return {"verb": card.by_verb, "stage": card.by_stage, "role": card.by_role}


def figures(name: str, estimate: Estimate, prefix: str = "") -> dict[str, float]:
    return {name: estimate.value, f"{prefix}low": estimate.low, f"{prefix}high": estimate.high}


def cards_frame(appraisals: Appraisals) -> pd.DataFrame:
    return pd.DataFrame(
        described(card) | {"variant": variant, "bots": str(bots), "games": each.games}
        for (variant, bots), each in appraisals.items()
        for card in each.cards
    )


def parts_frame(appraisals: Appraisals) -> pd.DataFrame:
    rows = [
        (variant, str(bots), card.card, by, part, *estimate)
        for (variant, bots), each in appraisals.items()
        for card in each.cards
        for by, estimates in parts(card).items()
        for part, estimate in estimates.items()
    ]
    return pd.DataFrame(rows, columns=["variant", "bots", "card", "by", "part", "worth", "low", "high", "trials"])


def pairs_frame(appraisals: Appraisals) -> pd.DataFrame:
    rows = [
        (variant, str(bots), *pair.cards, *pair.gain)
        for (variant, bots), each in appraisals.items()
        for pair in each.pairs
    ]
    return pd.DataFrame(rows, columns=["variant", "bots", "first", "second", "synergy", "low", "high", "trials"])

"""What is found inside games, as the report's files hold it."""

import pandas as pd

from evenhand.analysis.inside.records import Insides

FIGURES = "inside.csv"
FIGURE_COLUMNS = ["variant", "bots", "metric", "subject", "estimate", "low", "high", "games"]


def frames_of(insides: Insides) -> dict[str, pd.DataFrame]:
    if not insides:
        return {}
    return {"choices.csv": _choices(insides), "curves.csv": _curves(insides), FIGURES: figures_frame(insides)}


def figures_frame(insides: Insides) -> pd.DataFrame:
    rows = [
        (variant, str(inside.bots), metric, subject, *estimate[:3], inside.games)
        for variant, inside in insides.items()
        for metric, subject, estimate in inside.figures
    ]
    return pd.DataFrame(rows, columns=FIGURE_COLUMNS)


def _choices(insides: Insides) -> pd.DataFrame:
    rows = [
        (variant, str(inside.bots), each.verb, each.per_game.value, each.options.value, each.forced.value, each.passed)
        + (each.stakes[:3] if each.forced.value < 1 else (0, 0, 0))
        for variant, inside in insides.items()
        for each in inside.choices
    ]
    header = ["variant", "bots", "verb", "per_game", "options", "forced", "passed", "stakes", "low", "high"]
    return pd.DataFrame(rows, columns=header)


def _curves(insides: Insides) -> pd.DataFrame:
    rows = [
        (variant, str(inside.bots), curve.name, group, step, *figures, inside.going[step - 1])
        for variant, inside in insides.items()
        for curve in inside.curves
        for group, spread in curve.groups.items()
        for step, *figures in zip(*spread, strict=True)
    ]
    return pd.DataFrame(rows, columns=["variant", "bots", "field", "group", "round", "mean", "low", "high", "going"])

"""What differs inside two games by more than luck, whether they are variants or versions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from evenhand.analysis.intervals import critical
from evenhand.report import words
from evenhand.report.document import Sentence, Table
from evenhand.report.sections.inside.common import roughly
from evenhand.report.sections.inside.curves import name_of

MOST_ROWS = 12
NAMES = {
    "decided_round": "The {unit} that decides the game",
    "comeback_rate": "Comebacks",
    "hopeless_rounds": "A loser's {unit}s without hope",
    "field_mean": "The mean of {subject}",
    "choice_per_game": "Times a game at {subject}",
    "choice_options": "Options at {subject}",
    "choice_forced": "Forced choices at {subject}",
    "choice_stakes": "The stakes of {subject}",
    "card_round": "The mean {unit} in which {subject} is played",
    "card_left": "How often {subject} is left in a hand",
    "square_use": "The use of {subject}",
    "square_worth": "The worth of {subject}",
}
RATES, POINTS = ("comeback_rate", "choice_forced", "card_left", "square_use"), ("choice_stakes", "square_worth")


def table(title: str, pairs: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]], unit: str) -> Table | Sentence:
    """Each pair has the rows of `inside.csv`, before and after. The samples are taken as independent."""
    rows = []
    for name, (old, new) in pairs.items():
        for place, row in enumerate(_moved(old, new, len(pairs)).head(MOST_ROWS).to_dict("records")):
            metric, subject = row["metric"], row["subject"]
            subject = words.quoted(name_of(subject) if metric == "field_mean" else subject)
            figures = (_figure(metric, row[f"estimate_{side}"]) for side in ("old", "new"))
            rows.append([name * (place == 0), NAMES[metric].format(unit=unit, subject=subject), *figures])
    if not rows:
        return Sentence("Nothing inside the game is shown to have moved: no curve, choice, card or square.")
    note = f"These are at most {MOST_ROWS} of the changes that luck cannot explain. A report's inside.csv has them all."
    return Table(title, ["Variant", "Measure", "Before", "Now"], rows, note, len(rows) > 2 * MOST_ROWS, 1)


def _moved(old: pd.DataFrame, new: pd.DataFrame, pairs: int) -> pd.DataFrame:
    both = old.merge(new, on=["bots", "metric", "subject"], suffixes=("_old", "_new"))
    change = both["estimate_new"] - both["estimate_old"]
    rise = np.hypot(both["estimate_new"] - both["low_new"], both["high_old"] - both["estimate_old"])
    fall = np.hypot(both["high_new"] - both["estimate_new"], both["estimate_old"] - both["low_old"])
    reach = np.where(change > 0, rise, fall) * critical(len(both) * pairs) / critical()
    both = both.assign(clearance=change.abs() / np.maximum(reach, 1e-9))
    return both[(both["clearance"] > 1) & both["metric"].isin(NAMES)].sort_values("clearance", ascending=False)


def _figure(metric: str, value: float) -> str:
    if metric in POINTS:
        return words.counted(round(value * 100), "point")
    return roughly(value) if metric in RATES else words.number(value)

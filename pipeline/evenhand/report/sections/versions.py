"""What has changed since the last version of this report, and what that did."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pandas as pd

from evenhand.analysis.intervals import critical
from evenhand.report import words
from evenhand.report.document import Block, Chart, Links, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.drawing.scale import Unit
from evenhand.report.facts import Facts
from evenhand.report.history import History, Version
from evenhand.report.sections import changes, decks
from evenhand.report.sections.inside import moved
from evenhand.study.edits import Edit, code_edits, data_edits, edits
from evenhand.study.targets import HISTORY
from evenhand_kernels.facade import stored_line_up

MOST_NAMED, MOST_CHARTED = 3, 20
CHARTED: dict[tuple[str, str], tuple[str, str, Unit]] = {  # the measure's name, its axis and its unit
    ("imbalance", ""): ("The largest gap from fair", "Gap, in points", "gap"),
    ("tie_rate", ""): ("Ties", "Share of games", "percent"),
    ("mean", "turns"): ("Length", "Mean number of turns", "whole"),
}
COMPARED = (*CHARTED, ("card_imbalance", ""))


class Effect(NamedTuple):
    name: str
    bots: str
    before: str
    after: str
    clearance: float  # above 1, it is more than luck


def headlines(facts: Facts, history: History | None) -> Iterator[Sentence]:
    if not history or len(history.versions) < 2:
        return
    old, new = history.versions[-2:]
    effects = _effects(facts, old, new)
    bots = str(facts.lead) if any(each.bots == str(facts.lead) for each in effects) else effects and effects[0].bots
    clear = sorted((each for each in effects if each.clearance > 1 and each.bots == bots), key=lambda e: -e.clearance)
    if moved := [f"{each.name} from {each.before} to {each.after}" for each in clear[:MOST_NAMED]]:
        effect = f"With {words.line_up(stored_line_up(str(bots)))}, that took {words.listed(moved)}."
    elif any(each.clearance > 1 for each in effects):
        effect = "That moved some figures, but only with the weaker bots."
    else:
        effect = (
            "No win rate, tie rate or length is shown to have moved."
            if effects
            else "The two have no figures in common."
        )
    text = f"Since version {old.number} ({old.made}), {_changed(old, new)}. {_not_read(old, new)}{effect}"
    yield Sentence(text, tag="What changed", is_aside=True)


def section(facts: Facts, history: History | None) -> Section:
    if not history or len(history.versions) < 2:
        return Section("What changed", [])
    old, new = history.versions[-2:]
    blocks: list[Block] = (
        [*decks.edit_blocks(f"Since version {old.number}", old.rules, new.rules)] if old.rules and new.rules else []
    )
    rows = [
        [words.capital(e.name), e.bots, e.before, e.after, "yes" if e.clearance > 1 else "no"]
        for e in _effects(facts, old, new)
    ]
    if rows:
        blocks.append(Table("What that did", ["Measure", "Bots", "Before", "Now", "More than luck?"], rows))
    blocks += _moved_inside(facts, old, new)
    earlier = [
        (f"Version {each.number}, {each.made}", f"{HISTORY}/{each.number}/index.html") for each in history.versions[:-1]
    ]
    return Section("What changed", [*blocks, *_charts(history), Links("Earlier versions", earlier[::-1])])


def _moved_inside(facts: Facts, old: Version, new: Version) -> Iterator[Block]:
    inside = facts.everything.insides.get(facts.baseline)
    if inside and old.inside is not None and new.inside is not None and str(inside.bots) in set(old.inside["bots"]):
        before, now = (each[each["variant"].isin(each["variant"].head(1))] for each in (old.inside, new.inside))
        yield moved.table("What moved inside the game", {"": (before, now)}, inside.unit)


def _changed(old: Version, new: Version) -> str:
    if not (old.rules and new.rules):
        return "the game has changed. That version kept no copy of it, so the edits cannot be listed"
    found = [_in_words(each) for each in edits(old.rules, new.rules) if not (each.is_text and each.is_read)]
    found += [f"{name} changed" for name in data_edits(old.rules, new.rules)]
    for name, lines in code_edits(old.rules, new.rules):
        count = max(sum(line[0] == sign for line in lines) for sign in "+-")
        found.append(f"{words.counted(count, 'line')} of {name} changed")
    return words.listed(found, MOST_NAMED) or "a variant, a file that the game reads, or evenhand itself has changed"


def _not_read(old: Version, new: Version) -> str:
    found = edits(old.rules, new.rules) if old.rules and new.rules else []
    cells = [f"{each.what} of {words.quoted(each.card)}" for each in found if not each.is_read]
    return f"The rules read nothing new in {words.listed(cells, MOST_NAMED)}. " if cells else ""


def _in_words(edit: Edit) -> str:
    if edit.is_text:
        return f"{edit.what} of {words.quoted(edit.card)} was edited"
    if not edit.before:
        return f"{words.quoted(edit.card)} was {edit.after}"
    return f"{edit.what}{f' of {words.quoted(edit.card)}' * bool(edit.card)} went from {edit.before} to {edit.after}"


def _effects(facts: Facts, old: Version, new: Version) -> list[Effect]:
    """The two runs are taken as independent, which shared luck only helps."""
    both = old.baseline.merge(new.baseline, on=["bots", "metric", "subject"], suffixes=("_old", "_new"))
    rows = [
        row
        for row in both.to_dict("records")
        if (row["metric"], row["subject"]) in COMPARED or row["metric"] in facts.balance_metrics
    ]
    rows = [row for row in rows if row["bots"] in set(map(str, facts.line_ups))]
    widening, found = critical(len(rows)) / critical(), []
    for row in rows:
        reach = math.hypot(*((row[f"high_{side}"] - row[f"low_{side}"]) / 2 for side in ("old", "new"))) * widening
        clearance = abs(row["estimate_new"] - row["estimate_old"]) / max(reach, 1e-9)
        before, after = (_figure(row["metric"], row[f"estimate_{side}"]) for side in ("old", "new"))
        found.append(Effect(changes.name(facts, row["metric"], row["subject"]), row["bots"], before, after, clearance))
    return found


def _figure(metric: str, value: float) -> str:
    show = words.number if metric == "mean" else words.points if metric.endswith("imbalance") else words.percent
    return show(value)


def _charts(history: History) -> Iterator[Chart]:
    versions = history.versions[-MOST_CHARTED:]
    every = pd.concat(each.baseline.assign(version=each.number, made=each.made) for each in versions)
    every = every[~every["bots"].str.contains(",|stage=|without=")]
    for (metric, subject), (name, label, unit) in CHARTED.items():
        shown = every[(every["metric"] == metric) & (every["subject"] == subject)]
        records: list[dict[Any, Any]] = shown.to_dict("records")
        cells: dict[str, dict[str, Cell]] = {}
        for row in records:
            cell = Cell([Mark(row["estimate"], row["low"], row["high"])], _figure(metric, row["estimate"]))
            cells.setdefault(f"{row['version']} ({row['made']})", {})[f"{row['bots']} bots"] = cell
        if len(cells) > 1:
            first, *_, last = [row for row in records if row["bots"] == records[-1]["bots"]] * 2
            panels = [f"{bots} bots" for bots in dict.fromkeys(shown["bots"])]
            yield Chart(
                f"versions-{metric.replace('_', '-').replace('mean', 'length')}",
                (
                    f"{name}: {_figure(metric, first['estimate'])} in version {first['version']}, and "
                    f"{_figure(metric, last['estimate'])} now"
                ),
                "Each version of the baseline, the oldest first, with its 95% interval.",
                Dots(panels, [PlotRow(version, each) for version, each in cells.items()], label, unit, from_zero=True),
                words.counted(len(cells), "version"),
            )

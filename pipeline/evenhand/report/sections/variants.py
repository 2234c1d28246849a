"""Variants set against each other: which is fairest, and what each change moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from evenhand.analysis import frame
from evenhand.report import words
from evenhand.report.document import Block, Chart, Section, Sentence
from evenhand.report.drawing.rows import Cell, Dots
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.scatter import Scatter, Spot
from evenhand.report.facts import MOST_VARIANTS, Facts
from evenhand.report.names import slug
from evenhand.report.sections import balance, changes, fairest
from evenhand.report.sections.common import INTERVALS, VERDICT_KEYS, ByVariant, ChartEntry, mark
from evenhand_kernels.facade import LineUp

KEYS = [VERDICT_KEYS[verdict] for verdict in ("fair", "undecided", "unfair")]
TARGET_VERDICTS = {"fair": "on target", "unfair": "off target"}
GAP = "Largest gap from fair, in points"
MOST_OPTIONS = 4  # that a sweep is charted by


def section(facts: Facts) -> Section:
    blocks: list[Block] = []
    if len(facts.ranked) > 1:
        blocks += [*fairest.sentences(facts), _tally(facts)]
        if not facts.one_side:  # whose chart of wins shows the same
            blocks += _ranking_chart(facts).charts(facts, [row.variant for row in facts.ranked])
    if len(facts.ranked) > MOST_VARIANTS:
        blocks += _sweep_charts(facts)
    return Section("Variants compared", [*blocks, *changes.chart(facts), changes.table(facts)])


def headlines(facts: Facts) -> Iterator[Sentence]:
    ranks = len(facts.ranked) > 1 and not facts.one_side
    if ranks:
        yield from fairest.sentences(facts)
    if len(facts.variants) <= changes.FEW:
        yield from changes.headlines(facts)
    elif ranks and (worst := facts.ranked[-1]).verdict == "unfair" and worst.variant != facts.baseline:
        furthest = facts.worst(facts.win_rates(worst.variant, worst.bots))
        text = f"The least fair is {facts.name(worst.variant)}: {balance.both_ends(facts, furthest)}."
        yield Sentence(text, words.basis([furthest]), tag="Worst variant")


def _judged_by(facts: Facts) -> str:
    if len(facts.judges) > 1:
        return ", going by the line-up with which each does worst"
    return f", going by {words.line_up(facts.judges[0])}" * (len(facts.line_ups) > 1)


def _tally(facts: Facts) -> Sentence:
    names = TARGET_VERDICTS if facts.one_side else {}
    verdicts = Counter(fairest.verdicts(facts).values()).most_common()
    counts = [
        f"{count if len(verdicts) > 1 else 'all'} {'is' if count == 1 else 'are'} {names.get(verdict, verdict)}"
        for verdict, count in verdicts
    ]
    text = f"Of the {len(facts.ranked):,} variants{_judged_by(facts)}, {words.listed(counts)}."
    return Sentence(text, words.basis(row for row in facts.everywhere("imbalance") if row.bots in facts.judges))


def _ranking_chart(facts: Facts) -> ByVariant:
    def entry(variant: str, bots: LineUp) -> ChartEntry:
        row = facts.all("imbalance", variant, bots)[""]
        marks = [mark(row, VERDICT_KEYS[row.verdict])]
        cell = Cell(marks, f"{row.estimate * 100:.1f}", row.verdict == "unfair", 0, facts.tolerance)
        return ChartEntry(cell, row, [row], row.estimate)

    def title(entries: list[ChartEntry]) -> str:
        shown = {entry.lead.variant for entry in entries}
        rows = [row for row in facts.ranked if row.variant in shown]
        first, last = (f"{words.points(row.estimate)} in {facts.name(row.variant)}" for row in (rows[0], rows[-1]))
        return f"The largest gap from fair runs from {first} to {last}"

    subtitle = (
        f"How far the worst seat, role or team is from fair. The fairest variant comes first{_judged_by(facts)}. "
        f"The green band is the tolerance of {words.exact_points(facts.tolerance)}. {INTERVALS}"
    )
    return ByVariant("ranking", entry, title, subtitle, GAP, "gap", KEYS, partial(Dots, from_zero=True))


def _sweep_charts(facts: Facts) -> Iterator[Chart]:
    """Every variant by its rank, then by each of the options that take the most values."""
    ranks = {row.variant: rank for rank, row in enumerate(facts.ranked, 1)}
    title = f"Of {len(ranks):,} variants, the baseline ranks number {ranks[facts.baseline]:,}"
    yield _sweep_chart(facts, "sweep", title, "Rank, the best first", ranks)
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for variant in facts.study.variants:
        for option, value in variant.options.items():
            if type(value) is int:
                numbers[option][variant.name] = value
    kinds = {option: len(set(values.values())) for option, values in numbers.items() if values.keys() >= ranks.keys()}
    for option in sorted(kinds, key=kinds.__getitem__, reverse=True)[:MOST_OPTIONS]:
        if kinds[option] > 1:
            title = f"The best of {len(ranks):,} variants has {option}={numbers[option][facts.ranked[0].variant]}"
            yield _sweep_chart(facts, f"sweep-{slug(option)}", title, option, numbers[option])


def _sweep_chart(facts: Facts, name: str, title: str, axis: str, places: Mapping[str, int]) -> Chart:
    keys = {verdict: VERDICT_KEYS[verdict] for verdict in ("fair", "undecided", "unfair")}
    if facts.one_side:
        keys |= {verdict: replace(keys[verdict], label=label) for verdict, label in TARGET_VERDICTS.items()}
    spots = [
        Spot(places[row.variant], mark(row, keys[row.verdict]), "baseline" * (row.variant == facts.baseline))
        for row in facts.ranked
    ]
    heights = [0, facts.tolerance, *(row.high for row in facts.ranked)]
    up = Scale.covering("Points from the target" if facts.one_side else GAP, "gap", heights)
    return Chart(
        name,
        title,
        f"Each dot is a variant, with its 95% interval{_judged_by(facts)}. The green band is the tolerance.",
        Scatter({"": spots}, Scale.covering(axis, "whole", places.values()), up, [*keys.values()], 0, facts.tolerance),
        words.basis(facts.ranked),
        frame(facts.ranked).assign(x=[spot.x for spot in spots]),
    )

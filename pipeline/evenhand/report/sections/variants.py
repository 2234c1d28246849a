"""Variants set against each other: which is fairest, and what each change moved."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from evenhand.analysis import Finding
from evenhand.report import words
from evenhand.report.document import Block, Chart, Section, Sentence
from evenhand.report.drawing.rows import Cell, Dots
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.scatter import Scatter, Spot
from evenhand.report.facts import MOST_VARIANTS, Facts
from evenhand.report.names import slug
from evenhand.report.sections import balance, changes, decks, fairest, unjudged
from evenhand.report.sections.common import INTERVALS, VERDICT_KEYS, ByVariant, ChartEntry, mark
from evenhand_kernels.facade import LineUp

KEYS = [VERDICT_KEYS[verdict] for verdict in ("fair", "undecided", "unfair", "")]
TARGET_VERDICTS = {"fair": "on target", "unfair": "off target"}
GAP_AXIS = "Largest gap from fair, in points"
RELATIVE_AXIS = "Largest gap, as a share of the fair share"
MOST_OPTIONS = 4  # that a sweep is charted by


def section(facts: Facts) -> Section:
    blocks: list[Block] = [*unjudged.headlines(facts, of_baseline=False)]
    if len(facts.ranked) > 1:
        blocks += [*fairest.sentences(facts), _tally(facts)]
        if not facts.one_side:  # whose chart of wins shows the same
            blocks += _ranking_chart(facts).charts(facts, [row.variant for row in _by_gap(facts)])
    if len(facts.ranked) > MOST_VARIANTS:
        blocks += _sweep_charts(facts)
    return Section("Variants compared", [*blocks, *changes.chart(facts), changes.table(facts), *decks.blocks(facts)])


def headlines(facts: Facts) -> Iterator[Sentence]:
    yield from decks.headlines(facts)
    ranks = len(facts.ranked) > 1 and not facts.one_side
    if ranks:
        yield from fairest.sentences(facts)
    if len(facts.variants) <= changes.FEW:
        yield from changes.headlines(facts)
    elif ranks and (worst := facts.ranked[-1]).verdict == "unfair" and facts.standings.is_worse(worst.variant):
        furthest = facts.worst(facts.win_rates(worst.variant, worst.bots))
        text = f"The least fair is {facts.name(worst.variant)}: {balance.both_ends(facts, furthest)}."
        if not facts.standings.is_smaller(facts.ranked[-2], worst):
            text += f" These games cannot tell it from {facts.name(facts.ranked[-2].variant)}."
        yield Sentence(text, words.basis([furthest]), tag="Worst variant")


def _is_relative(facts: Facts) -> bool:
    """Gaps are in points, unless it is numbers of players that are set against each other."""
    return not facts.one_side and len({row.players for row in facts.standings.rivals}) > 1


def _plotted(facts: Facts, row: Finding) -> Finding:
    return facts.standings.relative(row) if _is_relative(facts) else row


def _by_gap(facts: Facts) -> list[Finding]:
    return sorted(facts.ranked, key=lambda row: _plotted(facts, row).estimate)


def _judged_by(facts: Facts) -> str:
    if len(facts.judges) > 1:
        return ", going by the line-up with which each does worst"
    return f", going by {words.line_up(facts.judges[0])}" * (len(facts.line_ups) > 1)


def _tally(facts: Facts) -> Sentence:
    names = TARGET_VERDICTS if facts.one_side else {}
    verdicts = Counter(facts.standings.verdicts.values()).most_common()
    counts = [
        f"{count if len(verdicts) > 1 else 'all'} {'is' if count == 1 else 'are'} {names.get(verdict, verdict)}"
        for verdict, count in verdicts
    ]
    text = f"Of the {len(facts.ranked):,} variants{_judged_by(facts)}, {words.listed(counts)}."
    return Sentence(text, words.basis(row for row in facts.everywhere("imbalance") if row.bots in facts.judges))


def _ranking_chart(facts: Facts) -> ByVariant:
    relative = _is_relative(facts)

    def entry(variant: str, bots: LineUp) -> ChartEntry:
        gap = facts.all("imbalance", variant, bots)[""]
        row, reach = _plotted(facts, gap), facts.tolerance / ((relative and facts.fair(variant, bots)) or 1)
        note = f"{row.estimate * 100:.1f}{'%' * relative}"
        cell = Cell([mark(row, VERDICT_KEYS[gap.verdict])], note, gap.verdict == "unfair", 0, reach)
        return ChartEntry(cell, row, row.estimate)

    def title(entries: list[ChartEntry]) -> str:
        shown = {entry.lead.variant for entry in entries}
        first, *_, last = [row for row in _by_gap(facts) if row.variant in shown] * 2
        if not (facts.standings.is_smaller(first, last) or facts.standings.advice):
            least, most = (fairest.size(_plotted(facts, row)) for row in (first, last))
            return f"The largest gap from fair runs from {least} to {most}, but the order may be luck"
        return f"The largest gap from fair runs from {end(first)} to {end(last)}"

    def end(row: Finding) -> str:
        is_named = row.variant == facts.baseline or facts.standings.stands_out(row.variant)
        return fairest.size(_plotted(facts, row)) + f" in {facts.name(row.variant)}" * is_named

    measure = ", as a share of what is fair for that many players" * relative
    subtitle = (
        f"How far the worst seat, role or team is from fair{measure}. The smallest gap comes first{_judged_by(facts)}. "
        f"The green band is the tolerance of {words.exact_points(facts.tolerance)}. {INTERVALS}"
    )
    plot = partial(Dots, from_zero=True)
    if relative:
        return ByVariant("ranking", entry, title, subtitle, RELATIVE_AXIS, "percent", KEYS, plot)
    return ByVariant("ranking", entry, title, subtitle, GAP_AXIS, "gap", KEYS, plot)


def _sweep_charts(facts: Facts) -> Iterator[Chart]:
    """Every variant by its rank, then by each of the options that take the most values."""
    ranks = {row.variant: rank for rank, row in enumerate(_by_gap(facts), 1)}
    title = f"Of {len(ranks):,} variants, none is confirmed to beat the baseline"
    if advice := facts.standings.advice:
        title = f"Of {len(ranks):,} variants, {facts.name(advice[0].variant)} is shown to beat the baseline"
    yield _sweep_chart(facts, "sweep", title, "Rank, the smallest gap first", ranks)
    numbers: dict[str, dict[str, int]] = defaultdict(dict)
    for variant in facts.study.variants:
        for option, value in variant.options.items():
            if type(value) is int:
                numbers[option][variant.name] = value
    kinds = {option: len(set(values.values())) for option, values in numbers.items() if values.keys() >= ranks.keys()}
    for option in sorted(kinds, key=kinds.__getitem__, reverse=True)[:MOST_OPTIONS]:
        if kinds[option] > 1:
            by_option = f"The gap at each value of {words.spelt(option)}. {title}"
            yield _sweep_chart(facts, f"sweep-{slug(option)}", by_option, words.spelt(option), numbers[option])


def _sweep_chart(facts: Facts, name: str, title: str, axis: str, places: Mapping[str, int]) -> Chart:
    keys = {verdict: VERDICT_KEYS[verdict] for verdict in ("fair", "undecided", "unfair")}
    if facts.one_side:
        keys |= {verdict: replace(keys[verdict], label=label) for verdict, label in TARGET_VERDICTS.items()}
    spots = [
        Spot(
            places[row.variant],
            mark(_plotted(facts, row), keys[row.verdict]),
            row.variant,
            "baseline" * (row.variant == facts.baseline),
        )
        for row in facts.ranked
    ]
    reach = 0 if _is_relative(facts) else facts.tolerance  # as a share, the tolerance differs from dot to dot
    heights = [0, reach, *(spot.y.high for spot in spots)]
    up = Scale.covering("Points from the target" if facts.one_side else GAP_AXIS, "gap", heights)
    if _is_relative(facts):
        up = Scale.covering(RELATIVE_AXIS, "percent", heights)
    return Chart(
        name,
        title,
        f"Each dot is a variant, with its 95% interval{_judged_by(facts)}."
        + " The green band is the tolerance." * bool(reach),
        Scatter({"": spots}, Scale.covering(axis, "whole", places.values()), up, [*keys.values()], 0, reach),
        words.basis(facts.ranked),
    )

"""Variants set against each other by their cards: which is best balanced, what was edited, and what that did."""

from collections.abc import Iterable, Iterator, Sequence

from evenhand.analysis.cards.records import CARD_GAP, Appraisal, Estimate
from evenhand.report import words
from evenhand.report.document import Block, Chart, Diff, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, PlotRow
from evenhand.report.facts import Facts
from evenhand.report.names import slug
from evenhand.report.sections import card_charts
from evenhand.report.sections.common import AFTER, BEFORE, VERDICT_KEYS, mark
from evenhand.study import Sheet
from evenhand.study.edits import RuleSet, code_edits, edits
from evenhand.study.model import Variant

MOST_DECKS, MOST_CARDS = 6, 24


def blocks(facts: Facts) -> Iterator[Block]:
    yield from headlines(facts)
    yield from _ranking(facts)
    variants = {variant.name: variant for variant in facts.study.variants}
    pairs = [(variants[new.baseline], new) for new in variants.values() if new.baseline in variants]
    pairs = [(old, new) for old, new in pairs if old.game.cards or old.game.target != new.game.target]
    for old, new in pairs if len(pairs) <= MOST_DECKS else ():
        before_it, with_it = (RuleSet.of(each, _sheets_of(facts, each)) for each in (old, new))
        found = edits(before_it, with_it)
        if old.game.target != new.game.target or any(edit.card for edit in found):
            yield from edit_blocks(f"What {facts.name(new.name)} changes", before_it, with_it)
        yield from _on_one_side(facts, old, new)
        for (variant, bots), after in facts.everything.cards.items():
            if variant == new.name and (before := facts.everything.cards.get((old.name, bots))):
                yield from _before_and_after(facts, new.name, before, after, {edit.card for edit in found})


def edit_blocks(title: str, old: RuleSet, new: RuleSet) -> Iterator[Block]:
    if found := edits(old, new):
        first = 0 if any(edit.card for edit in found) else 1
        header = ["Card", "Column or option" if first == 0 else "Option", "Before", "After"]
        header, rows = header[first:], [[edit.card, edit.what, edit.before, edit.after][first:] for edit in found]
        if not all(edit.is_read for edit in found):
            header.append("Do the rules read it?")
            rows = [[*row, "yes" if edit.is_read else "no"] for row, edit in zip(rows, found, strict=True)]
        yield Table(title, header, rows, folded=len(found) > MOST_CARDS)
    if old.main and new.main:
        yield from (Diff(f"{title}: lines of {name}", lines) for name, lines in code_edits(old, new))


def _sheets_of(facts: Facts, variant: Variant) -> Sequence[Sheet]:
    flags = variant.game.deck_flags
    given = [sheet for sheet in facts.study.receipts if any(flag.endswith(str(sheet.path)) for flag in flags)]
    return given or facts.study.sheets


def _on_one_side(facts: Facts, old: Variant, new: Variant) -> Iterator[Table]:
    """Things are matched by name, so these are not compared."""

    def named(variant: Variant) -> list[tuple[str, str]]:
        game = variant.game
        kinds: dict[str, Iterable[str]] = {
            "role": game.about.roles,
            "team": game.about.teams,
            "deck": game.decks,
            "ending": game.ends,
        }
        kinds |= {"counter": game.counters, "tie-break": game.tie_breaks, "tally": game.tallies, "card": game.cards}
        return [(kind, name) for kind, names in kinds.items() for name in names]

    sides = ((old, new), (new, old))
    if rows := [[*each, one.name] for one, other in sides for each in named(one) if each not in set(named(other))]:
        title = f"Not compared, as only one of {facts.name(old.name)} and {facts.name(new.name)} has them"
        yield Table(title, ["Kind", "Name", "Only in"], rows, folded=len(rows) > MOST_CARDS)


def headlines(facts: Facts) -> Iterator[Sentence]:
    shifts = [row for row in facts.results.differences if row.metric == CARD_GAP and row.verdict == "matters"]
    for shift in sorted(shifts, key=lambda row: row.difference)[:1]:
        old, new = (facts.everything.cards[variant, shift.bots] for variant in (shift.baseline, shift.variant))
        is_better = shift.difference < 0
        text = (
            f"The cards are {'better' if is_better else 'worse'} balanced in {facts.name(shift.variant)}: its worst, "
            f"{words.quoted(new.judged[0].card)}, is {words.points(new.gap.value)} out of line, against "
            f"{words.points(old.gap.value)} for {words.quoted(old.judged[0].card)} in {facts.name(shift.baseline)}."
        )
        yield Sentence(text, card_charts.basis(new), "good" if is_better else "bad", "Card balance")


def _ranking(facts: Facts) -> Iterator[Chart]:
    line_ups = {row.bots for row in facts.results.differences if row.metric == CARD_GAP}
    gaps = sorted((row for row in facts.everywhere(CARD_GAP) if row.bots in line_ups), key=lambda row: row.estimate)
    shown = set(facts.few(list(dict.fromkeys(row.variant for row in gaps))))
    if not (gaps := [row for row in gaps if row.variant in shown]):
        return
    rows = []
    for gap in gaps:
        panels = {"The worst card": gap, "The worst seat or role": facts.get("imbalance", "", gap.variant, gap.bots)}
        cells = {
            panel: Cell([mark(row, VERDICT_KEYS[row.verdict])], f"{row.estimate * 100:.1f}", False, 0, facts.tolerance)
            for panel, row in panels.items()
            if row
        }
        rows.append(PlotRow(facts.label(gap.variant), cells))
    keys = [VERDICT_KEYS[verdict] for verdict in ("fair", "undecided", "unfair")]
    yield Chart(
        "ranking-by-cards",
        f"The worst card is from {words.points(gaps[0].estimate)} to {words.points(gaps[-1].estimate)} out of line",
        "The variant with the best-balanced cards comes first. Where intervals overlap, the order may be luck.",
        Dots(list(dict.fromkeys(p for row in rows for p in row.cells)), rows, "Gap, in points", "gap", keys, True),
        words.basis(gaps),
    )


def _before_and_after(facts: Facts, variant: str, old: Appraisal, new: Appraisal, edited: set[str]) -> Iterator[Block]:
    def excess(appraisal: Appraisal, name: str) -> Estimate:
        card = appraisal.of(name)
        return card.excess if card else Estimate()

    def note(appraisal: Appraisal, name: str, missing: str) -> str:
        found = excess(appraisal, name)
        return words.signed_points(found.value) if found.is_known else "unknown" if appraisal.of(name) else missing

    def interest(name: str) -> tuple[bool, float]:
        return name in edited, max(abs(each.value) for each in both[name] if each.is_known)

    names = dict.fromkeys(card.card for each in (old, new) for card in each.judged)
    both = {name: (excess(old, name), excess(new, name)) for name in names}
    ordered = sorted(names, key=interest, reverse=True)
    notes = {name: (note(old, name, "new"), note(new, name, "gone")) for name in ordered}
    rows = []
    for name in ordered[:MOST_CARDS]:
        marks = [
            card_charts.mark(each, key) for each, key in zip(both[name], (BEFORE, AFTER), strict=True) if each.is_known
        ]
        cell = Cell(marks, " → ".join(notes[name]), line=0, band=facts.tolerance)
        rows.append(PlotRow(name + " (edited)" * (name in edited), {"": cell}))
    if rows:
        yield Chart(
            slug(f"cards before and after {variant}"),
            f"In {facts.name(variant)}, the cards out of line go from {len(old.outliers)} to {len(new.outliers)}",
            "How much more each card is worth than its like. Edited cards come first, then the furthest out of line.",
            Dots([""], rows, "Excess worth, in points", "points", [BEFORE, AFTER]),
            card_charts.basis(new),
        )
        title, lines = f"Every card's excess, before and in {facts.name(variant)}", [[n, *notes[n]] for n in ordered]
        yield Table(title, ["Card", "Before", "After"], lines, "In points.", folded=True)

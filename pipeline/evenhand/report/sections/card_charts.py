"""The charts of what cards are worth."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from evenhand.analysis.cards.records import FINE, TOO_STRONG, TOO_WEAK, Appraisal, CardWorth, Estimate
from evenhand.analysis.intervals import UNDECIDED
from evenhand.report import words
from evenhand.report.document import Chart
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.scatter import Scatter, Spot
from evenhand.report.drawing.style import BLUE, GREEN, GREY, PLAIN, RED, Key
from evenhand.report.facts import Facts

EACH_END, MOST_NAMED = 10, 12
KEYS = {
    TOO_STRONG: Key(TOO_STRONG, RED, "D"),
    TOO_WEAK: Key(TOO_WEAK, BLUE, "s"),
    FINE: Key(FINE, GREEN),
    UNDECIDED: Key(UNDECIDED, GREY),
}

Thing = TypeVar("Thing")


def basis(*found: Appraisal) -> str:
    return "; ".join(
        f"{words.line_up(each.bots)}, experiments in {words.counted(each.games, 'game')}" for each in found
    )


def in_points(estimate: Estimate, unit: str = " points") -> str:
    return f"{words.signed_points(estimate.value)} ± {(estimate.high - estimate.value) * 100:.1f}{unit}"


def mark(estimate: Estimate, key: Key = PLAIN) -> Mark:
    return Mark(estimate.value, estimate.low, estimate.high, key)


def both_ends(ordered: Sequence[Thing]) -> dict[str, Sequence[Thing]]:
    """By heading."""
    if len(ordered) <= 2 * EACH_END + 4:
        return {"": ordered}
    return {
        f"The highest {EACH_END} of {len(ordered)}": ordered[:EACH_END],
        f"The lowest {EACH_END}": ordered[-EACH_END:],
    }


def against_cost(facts: Facts, lead: Appraisal) -> Iterator[Chart]:
    cards = [card for card in lead.cards if card.worth.is_known]
    if not lead.cost_columns:
        return
    named = [card.card for card in lead.outliers[:MOST_NAMED]]
    spots = [
        Spot(
            card.cost,
            mark(card.worth, KEYS[card.verdict]),
            card.card,
            card.card * (card.card in named),
            card.card in named[:4],
        )
        for card in cards
    ]
    across = Scale.covering("Cost", "whole", [spot.x for spot in spots])
    up = Scale.covering(
        "Worth, in points", "points", [0, *(end for spot in spots for end in (spot.y.low, spot.y.high))]
    )
    yield Chart(
        "card-worth-against-cost",
        _worst(facts, lead),
        "Each dot is a card, with its 95% interval. One that stands well above or below those near it is out of line.",
        Scatter({"": spots}, across, up, _keys(cards), 0),
        basis(lead),
    )


def ranking(facts: Facts, found: Sequence[Appraisal]) -> Chart:
    lead, rows = found[0], []
    shown: list[CardWorth] = []
    for heading, cards in both_ends(sorted(lead.judged, key=lambda card: -card.excess.value)).items():
        rows += [PlotRow(heading)] * bool(heading)
        for name in (card.card for card in cards):
            known = {each.bots: card for each in found if (card := each.of(name)) and card.excess.is_known}
            rows.append(PlotRow(name, {words.line_up(bots): _excess(facts, card) for bots, card in known.items()}))
            shown += known.values()
    return Chart(
        "card-worth",
        _worst(facts, lead) + words.at(lead.bots, [each.bots for each in found]),
        f"How much more each card is worth than {lead.peers}. The green band is the tolerance of "
        f"{words.exact_points(facts.tolerance)}. The intervals hold for all cards at once, 95 times in 100.",
        Dots([words.line_up(each.bots) for each in found], rows, "Excess worth, in points", "points", _keys(shown)),
        basis(*found),
    )


def taken(found: Sequence[Appraisal]) -> Iterator[Chart]:
    found = [each for each in found if any(card.offered for card in each.cards)]
    if not found:
        return
    ordered, rows = sorted((card for card in found[0].cards if card.offered), key=lambda card: -card.taken), []
    for heading, cards in both_ends(ordered).items():
        rows += [PlotRow(heading)] * bool(heading)
        for name in (card.card for card in cards):
            shares = {each.bots: card.taken for each in found if (card := each.of(name)) and card.offered}
            cells = {words.line_up(b): Cell([Mark(x, x, x)], words.percent(x)) for b, x in shares.items()}
            rows.append(PlotRow(name, cells))
    yield Chart(
        "cards-taken-when-offered",
        f"{words.quoted(ordered[0].card)} is the most wanted: it is taken {words.percent(ordered[0].taken)} of the "
        "times that it is offered" + words.at(found[0].bots, [each.bots for each in found]),
        "This is what the bots like, which need not be what wins. The number of copies plays no part in it.",
        Dots([words.line_up(each.bots) for each in found], rows, "Taken when offered", from_zero=True),
        basis(*found),
    )


def pairs(lead: Appraisal) -> Iterator[Chart]:
    if lead.pairs and lead.screening:
        rows = [
            PlotRow(" + ".join(pair.cards), {"": Cell([mark(pair.gain)], words.signed_points(pair.gain.value), line=0)})
            for pair in lead.pairs
        ]
        best = lead.pairs[0]
        yield Chart(
            "card-pairs",
            f"{' and '.join(map(words.quoted, best.cards))} are worth {words.points(best.gain.value)} more together",
            "What having both adds, beyond what each adds alone, with its 95% interval. The pairs were picked on one "
            "set of games, and these figures are from another.",
            Dots([""], rows, "Gain from having both, in points", "points"),
            basis(lead),
        )


def _worst(facts: Facts, lead: Appraisal) -> str:
    if not lead.outliers:
        return f"No card is shown to be more than {words.exact_points(facts.tolerance)} out of line"
    card = lead.outliers[0]
    return f"{words.quoted(card.card)} is furthest out of line: {words.points(card.excess.value)} {card.verdict}"


def _excess(facts: Facts, card: CardWorth) -> Cell:
    note = words.signed_points(card.excess.value)
    return Cell([mark(card.excess, KEYS[card.verdict])], note, card.is_outlier, 0, facts.tolerance)


def _keys(cards: Sequence[CardWorth]) -> list[Key]:
    return [key for verdict, key in KEYS.items() if any(card.verdict == verdict for card in cards)]

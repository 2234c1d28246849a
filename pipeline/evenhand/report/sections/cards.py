"""What each card is worth, which are out of line, and what they should cost."""

from collections.abc import Iterator, Mapping

from evenhand.analysis.cards.records import FINE, TOO_STRONG, TOO_WEAK, WHEN_DRAWN, Appraisal, CardWorth, Estimate
from evenhand.report import words
from evenhand.report.card_faces import changes_in_words
from evenhand.report.document import Block, Command, Section, Sentence, Table
from evenhand.report.facts import Facts
from evenhand.report.sections import card_charts, combos
from evenhand.report.sections.card_charts import basis, in_points
from evenhand_kernels.facade import ALL_RANDOM, has_cards

MOST_NAMED = 5
UNWANTED = 0.1  # of the middle card's share of offers taken
NO_KINDS = (
    "To learn what each card is worth, have the game's `kind` give `card_kind(card)` for a move that takes a card. "
    "findings.csv has how often each card is tallied."
)


def section(facts: Facts, target: str, replays: Mapping[str, str]) -> Section:
    if has_cards(facts.game) and facts.study.is_too_short_for_cards and not facts.study.stored:
        text = f"These are too few games to judge {words.counted(len(facts.game.cards), 'card')}. This plays enough:"
        return Section("Cards", [Sentence(text), Command(f"evenhand cards {target}")])
    if not (found := appraisals(facts)):
        return Section("Cards", [Sentence(NO_KINDS)] if facts.game.tallies and not has_cards(facts.game) else [])
    lead = found[0]
    if not any(card.worth.is_known for card in lead.cards):
        return Section("Cards", [Sentence("No card is chosen or drawn often enough to tell what it is worth.")])
    blocks: list[Block] = [
        _method(facts, lead),
        *verdicts(facts),
        *_suggestions(facts, lead),
        *_disagreements(found),
    ]
    blocks += _named(facts, lead)
    if not facts.study.is_about_cards:
        stronger = "with a bot that teaches itself your game" if lead.bots == ALL_RANDOM else "with more games"
        blocks += [Sentence(f"For a closer look, {stronger}:"), Command(f"evenhand cards {target}")]
    blocks += [*card_charts.against_cost(facts, lead), card_charts.ranking(facts, found)]
    blocks += [*_unwanted(lead), *card_charts.taken(found), *combos.sentences(lead), *combos.replay(replays)]
    blocks += card_charts.pairs(lead)
    if facts.game.decks and facts.players[facts.baseline] == 2 and not facts.game.about.cooperative:
        blocks += [
            Sentence("For the decks that players will build from these cards:"),
            Command(f"evenhand meta {target}"),
        ]
    return Section("Cards", [*blocks, table(lead), *_breakdowns(lead)])


def appraisals(facts: Facts) -> list[Appraisal]:
    """Those of the baseline, the strongest line-up's first."""
    return [each for (variant, _), each in facts.everything.cards.items() if variant == facts.baseline]


def headlines(facts: Facts) -> Iterator[Sentence]:
    found = appraisals(facts)
    if found and found[0].outliers:
        text = " ".join(each.text for each in verdicts(facts) if each.tone == "bad")
        yield Sentence(text, basis(found[0]), "bad", "Cards")
    yield from combos.runaway(found[0].runaway if found else None)


def answers(facts: Facts) -> list[Sentence]:
    """For one who asked about the cards alone."""
    found = appraisals(facts)
    return (
        [*verdicts(facts), *_suggestions(facts, found[0]), *_disagreements(found), *combos.sentences(found[0])]
        if found
        else []
    )


def verdicts(facts: Facts) -> Iterator[Sentence]:
    lead, limit = appraisals(facts)[0], words.exact_points(facts.tolerance)
    for verdict, side in ((TOO_STRONG, "above"), (TOO_WEAK, "below")):
        if cards := [card for card in lead.outliers if card.verdict == verdict]:
            named = [f"{words.quoted(card.card)} ({words.points(card.excess.value)})" for card in cards]
            named[0] = f"{named[0][:-1]} of win rate {side} {lead.peers})"
            text = f"{words.listed(named, MOST_NAMED)} {'is' if len(cards) == 1 else 'are'} {verdict}."
            yield Sentence(text, basis(lead), "bad", words.capital(verdict))
    fine = sum(card.verdict == FINE for card in lead.cards)
    if left := len(lead.cards) - fine - len(lead.outliers):
        text = f"No card is shown to be more than {limit} out of line. " * (not lead.outliers)
        text += f"Of {words.counted(len(lead.cards), 'card')}, {fine} {'is' if fine == 1 else 'are'} shown to be fine, "
        yield Sentence(f"{text}and these games cannot tell for {left}.", basis(lead), "unsure", "Undecided")
    elif not lead.outliers:
        yield Sentence(f"Every card is within {limit} of {lead.peers}.", basis(lead), "good", "Fine")


def table(lead: Appraisal) -> Table:
    cards = sorted(lead.cards, key=lambda card: -card.excess.value if card.excess.is_known else 2)
    rows = [
        [
            card.card,
            *[words.number(card.cost)] * bool(lead.cost_columns),
            words.number(round(card.offered, 2)),
            words.percent(card.taken) if card.offered else "",
            *_figures(card.worth),
            _figures(card.excess)[0],
            card.verdict if card.measure else "never met",
        ]
        for card in cards
    ]
    header = ["Card", *["Cost"] * bool(lead.cost_columns), "Offers a game", "Taken", "Worth", "95% interval"]
    note = "Worth and excess are in points of win rate. The excess is the worth less that of like cards."
    return Table(
        f"Every card, with {words.line_up(lead.bots)}", [*header, "Excess", "Verdict"], rows, note, folded=True
    )


def _figures(estimate: Estimate) -> list[str]:
    if not estimate.is_known:
        return ["", ""]
    return [words.signed_points(estimate.value), words.span(estimate.low, estimate.high, words.signed_points)]


def _method(facts: Facts, lead: Appraisal) -> Sentence:
    measures = list(dict.fromkeys(card.measure for card in lead.cards if card.measure))
    verbs = [words.quoted(each) for each in measures if each != WHEN_DRAWN]
    parts = ["A card's worth is how much it adds to a seat's chance of winning."]
    if verbs:
        parts.append(
            f"Where a seat could {words.listed(verbs, joint='or')} it, the game was played on from the same position "
            "and the same luck, with the card and with the other choices."
        )
    if WHEN_DRAWN in measures:
        other = "a card from any of the decks" if facts.game.decks else "another card"
        parts.append(f"Where a card is dealt and not chosen, the same deal was also played with {other} in its place.")
    if lead.cost_columns:
        parts.append(f"A card's cost is read from {' plus '.join(map(words.quoted, lead.cost_columns))}.")
    elif facts.game.card_columns:
        parts.append("No column is plainly a cost, so all cards are taken to cost the same. Name one with --cost.")
    if lead.tokens:
        parts.append(f"Tokens are not judged: {words.listed(list(map(words.quoted, lead.tokens)), MOST_NAMED)}.")
    if lead.spoilt:
        parts.append(f"The rules failed with another deal in {words.counted(lead.spoilt, 'game')}, which are left out.")
    return Sentence(" ".join(parts))


def _suggestions(facts: Facts, lead: Appraisal) -> Iterator[Sentence]:
    for card in lead.outliers:
        if found := card.suggestion:
            outcome = {FINE: "which is in line", TOO_STRONG: "still too strong", TOO_WEAK: "still too weak"}
            outcome[TOO_WEAK if card.verdict == TOO_STRONG else TOO_STRONG] = f"now {found.verdict}"
            change = changes_in_words(facts.game, facts.study.baseline.options, found.changes)
            text = f"{words.quoted(card.card)} should cost {words.number(found.cost)}, not {words.number(card.cost)}"
            if found.verdict == card.verdict:
                text = (
                    f"Cost alone may not mend {words.quoted(card.card)}. The best found is {words.number(found.cost)}"
                )
            after = (
                f"its excess is then {in_points(found.excess)}" if found.excess.is_known else "it is then never offered"
            )
            text += f": {change}. On fresh games {after}, "
            text += f"{outcome.get(found.verdict, 'which these games cannot tell from fine')}."
            yield Sentence(text, "", "good" if found.verdict == FINE else "unsure", "Suggested cost")


def _disagreements(found: list[Appraisal]) -> Iterator[Sentence]:
    def differ(one: CardWorth, other: CardWorth) -> bool:
        apart = one.excess.low > other.excess.high or other.excess.low > one.excess.high
        return apart and one.verdict != other.verdict and (one.is_outlier or other.is_outlier)

    lead = found[0]
    for other in found[1:]:
        pairs = [(card, theirs) for card in lead.judged if (theirs := other.of(card.card)) and differ(card, theirs)]
        named = [f"{words.quoted(a.card)} ({_figures(a.excess)[0]} against {_figures(b.excess)[0]})" for a, b in pairs]
        if named:
            text = (
                f"{words.capital(words.line_up(lead.bots))} and {words.line_up(other.bots)} disagree on how many "
                f"points out of line these are: {words.listed(named, MOST_NAMED)}. "
                "Their worth depends on how the game is played."
            )
            yield Sentence(text, "", "unsure", "Bots disagree")


def _unwanted(lead: Appraisal) -> Iterator[Sentence]:
    offered = sorted((card for card in lead.cards if card.offered), key=lambda card: card.taken)
    shunned = [card for card in offered if card.taken < UNWANTED * offered[len(offered) // 2].taken]
    if named := [f"{words.quoted(card.card)} ({words.percent(card.taken)})" for card in shunned]:
        yield Sentence(f"These cards are seldom taken when offered: {words.listed(named, MOST_NAMED)}.", tag="Unwanted")
    if unmet := [words.quoted(card.card) for card in lead.cards if not card.measure]:
        yield Sentence(f"No seat had a choice of these cards, or drew them: {words.listed(unmet, MOST_NAMED)}.")


def _named(facts: Facts, lead: Appraisal) -> Iterator[Table]:
    """For paper, where a card's name cannot be pointed at."""
    cards = [
        *(each.card for each in lead.outliers[: 2 * MOST_NAMED]),
        *(c for pair in lead.pairs[:MOST_NAMED] for c in pair.cards),
    ]
    cards += lead.runaway.cards if lead.runaway else ()
    if rows := [[card, *facts.faces[card]] for card in dict.fromkeys(cards) if card in facts.faces]:
        width = 3 if any(row[2] for row in rows) else 2
        yield Table("The cards that stand out", ["Card", "Stats", "Text"][:width], [row[:width] for row in rows])


def _breakdowns(lead: Appraisal) -> Iterator[Table]:
    for by, of in (("choice", "by_verb"), ("stage of the game", "by_stage"), ("role", "by_role")):
        parts = {card.card: getattr(card, of) for card in lead.cards}
        if len(names := list(dict.fromkeys(name for each in parts.values() for name in each))) > 1:
            rows = [
                [card, *(in_points(each[name], "") if name in each else "" for name in names)]
                for card, each in parts.items()
            ]
            yield Table(f"Worth by {by}", ["Card", *names], rows, "In points, ± the 95% interval.", folded=True)

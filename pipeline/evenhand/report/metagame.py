"""The page on what players will find once they build decks."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from evenhand.analysis.cards.records import Estimate
from evenhand.metagame.outcome import FieldDeck, Metagame
from evenhand.report import words
from evenhand.report.card_faces import CardFace, faces_of
from evenhand.report.document import Block, Bullets, Chart, Command, Document, Links, Section, Sentence, Table
from evenhand.report.drawing.grid import Grid, Square
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.extras import Extras
from evenhand.report.names import distinct, slug
from evenhand.report.publish import publish
from evenhand.report.sections import combos
from evenhand.report.sections.card_charts import in_points, mark
from evenhand.report.sections.roles import SHADING
from evenhand.report.sheets import csv
from evenhand.sheets.deck_lists import deck_list_text

MOST_NAMED, MOST_IN_THE_GRID = 12, 10
DEEPEST_SHADE = 0.4
TERMS = (
    "A listed deck is one of yours. A built deck grew from one, and keeps its size and its limits. "
    "A point is a percentage point: from 25% to 27% is 2 points."
)


def write_metagame(found: Metagame, extras: Extras) -> Path:
    names = distinct(slug(deck.name) for deck in found.decks)
    files = {name: csv(rows) for name, rows in found.frames().items()}
    files |= {
        f"lists/{name}.txt": deck_list_text(deck.cards).encode("utf-8-sig")
        for name, deck in zip(names, found.decks, strict=True)
    }
    faces, extras = faces_of(found.study), extras.discreet()
    sections = [
        Section("The field", [*_charts(found), table(found)]),
        Section("Combos", [*_combos(found), *combos.runaway(found.runaway), *combos.replay(extras.replay_links)]),
        Section("Better lists", list(_swaps(found))),
        Section("The decks", [_list(deck, faces) for deck in found.decks]),
        Section("Method", [*_method(found, extras), Links("Files", [(name, name) for name in files])]),
    ]
    subtitle = f"{words.counted(found.decks_tried, 'deck')} tried in {words.counted(found.games, 'game')} by bots"
    document = Document(found.study.title, subtitle, headlines(found), sections, terms=TERMS, cards=faces)
    assert extras.place
    return publish(document, files | extras.contents(), extras.place)


def headlines(found: Metagame) -> list[Sentence]:
    sentences = [_verdict(found)]
    if not found.is_settled:
        text = "Each round of the search still found a deck that beat the field, so players may find better ones yet."
        sentences.append(Sentence(text, tone="unsure", tag="Unsettled"))
    sentences += [*_combos(found), *combos.runaway(found.runaway)] if found.combos else combos.runaway(found.runaway)
    for cards, which, tag in ((found.in_every_good_deck, "every", "Staples"), (found.in_no_good_deck, "no", "Unused")):
        if cards:
            named = words.listed(list(map(words.quoted, cards)), MOST_NAMED)
            sentences.append(Sentence(f"In {which} good deck: {named}.", tag=tag))
    return sentences


def table(found: Metagame) -> Table:
    rows = [
        [
            deck.name,
            deck.grown_from or "",
            words.percent(deck.share),
            words.percent(deck.win_rate.value),
            _span(deck.win_rate),
        ]
        for deck in sorted(found.decks, key=lambda deck: (-deck.share, -deck.win_rate.value))
    ]
    note = (
        "If players bring the decks in these shares, none of the decks beats the field. "
        "The win rate is against the listed decks, going first half of the time."
    )
    return Table("The decks", ["Deck", "Grew from", "Share", "Win rate", "95% interval"], rows, note)


def swap_lines(found: Metagame) -> Iterator[str]:
    for deck in found.decks:
        for swap in deck.swaps:
            out, into = (f"{swap.copies} {words.quoted(card)}" for card in (swap.out, swap.into))
            yield f"In {deck.name}, swap {out} for {into}: {in_points(swap.gain)}."


def _verdict(found: Metagame) -> Sentence:
    best, basis = found.survivors[0], _basis(found)
    wins = f"wins {words.percent(best.win_rate.value)} of its games against the listed decks."
    if found.dominant:
        return Sentence(f"One deck beats all that are unlike it: {best.name}. It {wins}", basis, "bad", "Dominant")
    shares = words.listed([f"{deck.name} ({deck.share:.0%})" for deck in found.survivors], MOST_NAMED)
    opening = "No deck is shown to dominate." if found.has_built else "No built deck is shown to beat the listed ones."
    survive = "These survive" if found.survivors[1:] else "But only this one survives"
    text, is_open = f"{opening} {survive}: {shares}.", len(found.survivors) > 1
    if all(deck.grown_from for deck in found.survivors):
        text, is_open = f"{text} None of your lists does, and {best.name} {wins}", False
    return Sentence(text, basis, "good" if is_open else "unsure", "The field")


def _combos(found: Metagame) -> Iterator[Sentence]:
    if found.combos:
        text = f"A deck gains more by both of these than by each alone: {combos.named(found.combos)}."
        yield Sentence(text, tone="bad", tag="Combos")
    else:
        yield Sentence("No pair stood out in random decks. `evenhand cards` says how large a combo could be missed.")


def _charts(found: Metagame) -> Iterator[Chart]:
    decks, game = sorted(found.decks, key=lambda deck: -deck.win_rate.value), found.study.game.about.title
    against, share = "Wins against the listed decks", "Share at equilibrium"
    rows = [
        PlotRow(
            deck.name,
            {
                against: Cell([mark(deck.win_rate)], words.percent(deck.win_rate.value), line=0.5),
                share: Cell([Mark(deck.share, deck.share, deck.share)], f"{deck.share:.0%}"),
            },
        )
        for deck in decks
    ]
    title = f"{decks[0].name} does best against the listed decks, and wins {words.percent(decks[0].win_rate.value)}"
    about = "Whiskers are 95% intervals. A deck with no share is beaten by the field that the others make."
    yield Chart("decks", title, about, Dots([against, share], rows, "", from_zero=True), _basis(found), game)
    shown = [deck.name for deck in sorted(decks, key=lambda deck: not deck.share)][:MOST_IN_THE_GRID]
    squares: dict[str, dict[tuple[str, str], Square]] = {"Going first": {}, "Going second": {}}
    for deck, rival, first, rate in (each for each in found.matchups if each.win_rate.is_known):
        shade, interval = (
            max(-1, min((rate.value - 0.5) / DEEPEST_SHADE, 1)),
            f"{rate.low * 100:.0f}–{rate.high * 100:.0f}",
        )
        squares["Going first" if first else "Going second"][deck, rival] = Square(
            mark(rate), f"{rate.value:.0%}", interval, shade
        )
    firsts = [each.win_rate.value for each in found.matchups if each.first and each.deck == each.against]
    title = f"Between equal decks, the one that goes first wins {words.span(min(firsts), max(firsts), '{:.0%}'.format)}"
    about = f"How often the row's deck wins against the column's. {SHADING}"
    yield Chart("match-ups", title, about, Grid(squares, shown, shown), _basis(found), game)


def _swaps(found: Metagame) -> Iterator[Block]:
    if lines := list(swap_lines(found)):
        yield Bullets("The best swaps, and what each adds to the deck's win rate against the listed decks", lines)
    if unchanged := [deck.name for deck in found.decks if not (deck.grown_from or deck.swaps)]:
        yield Sentence(f"No single swap is shown to improve {words.listed(unchanged, joint='or')}.")


def _list(deck: FieldDeck, faces: Mapping[str, CardFace]) -> Table:
    rows = [[card, str(copies), *faces.get(card, ("", ""))] for card, copies in deck.cards.items()]
    return Table(deck.name, ["Card", "Copies", "Stats", "Text"], rows, folded=not deck.share)


def _method(found: Metagame, extras: Extras) -> Iterator[Block]:
    yield Bullets(
        "How the decks were found",
        [
            "Random decks showed what each card and each pair adds. From each list, the search then built the deck "
            "that did best against the field, and added it if it beat that field on fresh games.",
            "A search can miss a deck, above all one that needs three cards together, or play that the bots lack.",
            "A good deck is one that has a share, or that falls short of the field by less than the tolerance.",
            "The win rates, shares, swaps and combos are from games that had no part in picking them.",
            f"All games come from seed {found.study.seed}.",
        ],
    )
    yield Sentence("This command makes the page again, with the same numbers:")
    yield Command(extras.command.replace("evenhand report", "evenhand meta", 1))


def _span(rate: Estimate) -> str:
    return words.span(rate.low, rate.high, words.percent)


def _basis(found: Metagame) -> str:
    games = sum(each.win_rate.trials for each in found.matchups if each.first)
    return f"{words.line_up(found.bots)}, {words.counted(games, 'game')}"

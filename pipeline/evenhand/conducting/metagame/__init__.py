"""Finds the decks that players will come to, and confirms what is said of them on fresh games."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from evenhand.analysis.cards.records import Estimate, Synergy
from evenhand.conducting.cards.chains import runaway_chain
from evenhand.conducting.metagame.arena import Arena, Standings
from evenhand.conducting.metagame.search import FieldSearch
from evenhand.conducting.playing import Runner
from evenhand.conducting.results import require_learning, require_skill
from evenhand.metagame.building import Builder, Deck
from evenhand.metagame.outcome import FieldDeck, Matchup, Metagame, Swap
from evenhand.runs import Workers
from evenhand.study import Study
from evenhand_kernels.facade import Match, ensure_checked

SWAPS_TRIED, SWAPS_SHOWN = 4, 3
ALIKE = 0.75  # decks that share so many of their cards are one deck, as players would name it

log = logging.getLogger("evenhand")


def metagame_of(study: Study, data: Path, workers: Workers) -> Metagame:
    require_skill(study)
    runner, bots = Runner(study, data, workers), next(iter(study.baseline.games))
    match = Match(study.game, study.baseline.options, bots, study.seed)
    ensure_checked([match])
    require_learning(study, runner)
    builder = Builder.of(match)
    practice = runner.weights.ready(builder.for_practice(match))
    games = None if bots in study.baseline.unsized else study.baseline.games[bots]
    search = FieldSearch(Arena.of(replace(match, weights=practice.weights), builder, workers, games), study.tolerance)
    field = search.run()
    log.info("Confirming %d decks on fresh games.", len(field))
    standings, names = search.arena.round_robin(field, batches=2), _names(field, builder)
    cards = list(study.game.cards)
    decks = [
        FieldDeck(
            names[place],
            None if place < len(builder.listed) else builder.names[deck.family],
            {
                card: deck.counts[cards.index(card)]
                for card in study.game.cards_as_written
                if deck.counts[cards.index(card)]
            },
            float(standings.shares[place]),
            standings.against_first(len(builder.listed))[place],
            bool(standings.shares[place] or standings.leads[place] @ standings.shares > -study.tolerance),
            _swaps(deck, search, cards) if place < len(builder.listed) else (),
        )
        for place, deck in enumerate(field)
    ]
    dominant = _dominant(field, standings, study.tolerance, len(builder.listed))
    return Metagame(
        replace(study, learned_from=dict(runner.weights.inherited)),
        bots,
        decks,
        [Matchup(names[a], names[b], first, rate) for (a, b, first), rate in standings.matchups().items()],
        None if dominant is None else names[dominant],
        [card for card in study.game.cards_as_written if builder.limits[:, cards.index(card)].any()],
        [Synergy((cards[one], cards[other]), gain) for (one, other), gain in search.combos.items()],
        runaway_chain(practice, search.arena.batch, workers),
        search.is_settled,
        search.arena.decks_tried,
        search.arena.games,
    )


def _names(field: Sequence[Deck], builder: Builder) -> list[str]:
    names = list(builder.names)
    for deck in field[len(names) :]:
        numbered = (f"Built {builder.names[deck.family]} {n}".removesuffix(" 1") for n in count(1))
        names.append(next(name for name in numbered if name not in names))
    return names


def _dominant(field: Sequence[Deck], standings: Standings, tolerance: float, listed: int) -> int | None:
    """The deck that is shown to beat every other, but for those that are built much as it is."""
    best = int(standings.shares.argmax())
    rivals = [n for n, deck in enumerate(field) if n != best and (n < listed or deck.shares_with(field[best]) < ALIKE)]
    beats = standings.leads[best, rivals] > np.maximum(standings.reaches[best, rivals], tolerance)
    return best if rivals and beats.all() else None


def _swaps(deck: Deck, search: FieldSearch, cards: Sequence[str]) -> list[Swap]:
    arena, lists = search.arena, search.arena.builder.listed
    if not arena.builder.can_vary(deck.family):
        return []
    evenly = np.full(len(lists), 1 / len(lists))
    strength = search.strength.against(search.around(deck, lists, evenly))
    if not (tried := strength.swaps(deck, arena.builder, SWAPS_TRIED)):
        return []
    gains = arena.against([deck, *tried], lists, evenly, 1 + len(tried)).gains_over_the_first(SWAPS_TRIED * len(lists))
    found = []
    for swapped, gain in zip(tried, gains, strict=True):
        change = np.subtract(swapped.counts, deck.counts).tolist()
        if gain.low > 0:
            found.append(Swap(cards[change.index(min(change))], cards[change.index(max(change))], max(change), gain))
    return sorted(found, key=lambda swap: -swap.gain.value)[:SWAPS_SHOWN]

"""Adds decks that beat the field, until none is found: the double oracle method."""

import logging
from collections.abc import Sequence

import numpy as np

from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.intervals import Floats
from evenhand.conducting.metagame.arena import Arena
from evenhand.metagame.building import Deck
from evenhand.metagame.strength import Record, Strength, likely_pairs, pair_gains

MOST_ROUNDS = 8
BATCHES_TO_EXPLORE, GAMES_A_DECK = 2, 12  # for each list, twice over
STEPS, STRIDE = 2, 0.35  # toward a best reply; and the share of a deck that is changed to look round it
CLAIMS = 20  # about so many decks are put to the test in all

log = logging.getLogger("evenhand")


class FieldSearch:
    def __init__(self, arena: Arena, tolerance: float) -> None:
        self.arena, self.builder, self.tolerance = arena, arena.builder, tolerance
        self.luck = np.random.default_rng([arena.match.seed, 1])  # so these are not the decks that were practised
        kinds = self.builder.limits.shape[1]
        self.strength = Strength(np.zeros(kinds), np.zeros((kinds, kinds)))
        self.combos: dict[tuple[int, int], Estimate] = {}
        self.is_settled = True

    def run(self) -> list[Deck]:
        """The listed decks, and then the built ones that survive, or that are the last from their lists."""
        builder, field = self.builder, list(self.builder.listed)
        if not (growing := [deck for deck in field if builder.can_vary(deck.family)]):
            return field
        self._explore()
        latest = [self.strength.best(deck, builder) for deck in growing]
        shares = self.arena.round_robin(field, batches=0.5).shares
        for number in range(1, MOST_ROUNDS + 1):
            latest = [self._best_reply(deck, field, shares) for deck in latest]
            tried = [deck for deck in latest if deck not in field]
            leads = self.arena.against(tried, field, shares, len(tried)).leads(CLAIMS) if tried else []
            better = [
                d for d, lead in zip(tried, leads, strict=True) if lead.low > 0 and lead.value > self.tolerance / 2
            ]
            log.info("Round %d: %d of %d new decks beat the field.", number, len(better), len(tried))
            self.is_settled = not better
            if self.is_settled:
                break
            field += better
            shares = self.arena.round_robin(field, batches=0.75).shares
        last = {deck.family: deck for deck in field}.values()
        return [deck for n, deck in enumerate(field) if n < len(builder.listed) or shares[n] or deck in last]

    def around(self, deck: Deck, field: Sequence[Deck], shares: Floats) -> Record:
        """How decks that are like this one do against the field."""
        decks = [self.builder.varied(deck, STRIDE, self.luck) for _ in range(self._decks_for(1))]
        return self.arena.against(decks, field, shares, batches=1).record()

    def _explore(self) -> None:
        """Random decks show what each card adds. Pairs are picked on one half of them, and tried on the other."""
        batches, count = (each := BATCHES_TO_EXPLORE * len(self.builder.listed)), self._decks_for(each)
        one, other = (self.arena.free_for_all(self.builder.at_random(count, self.luck), batches).record() for _ in "12")
        pairs = likely_pairs(one)
        gains = dict(zip(pairs, pair_gains(other, pairs), strict=True))
        self.strength = Strength.fitted(one + other, [pair for pair, gain in gains.items() if gain.low * gain.high > 0])
        shown = [pair for pair, gain in gains.items() if gain.low > 0 and gain.value > self.tolerance]
        self.combos = {pair: gains[pair] for pair in sorted(shown, key=lambda pair: -gains[pair].value)}

    def _best_reply(self, deck: Deck, field: Sequence[Deck], shares: Floats) -> Deck:
        record = None
        for _ in range(STEPS):
            more = self.around(deck, field, shares)
            record = record + more if record else more
            deck, before = self.strength.against(record).best(deck, self.builder), deck
            if deck == before:
                break
        return deck

    def _decks_for(self, batches: float) -> int:
        return int(min(batches * self.arena.batch / GAMES_A_DECK, self.builder.most_decks, 500 * batches))

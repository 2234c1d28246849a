"""Picks the trials of a game while the bots play it, and asks for the playouts that each needs.

Each of a card's offers is tried with the same chance, whatever else is on offer. So its trials need no weights.
"""

from evenhand_kernels.core.contract import NOTHING
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.chance import below, shuffle
from evenhand_kernels.experiments.bench import (
    ALWAYS,
    CARD,
    DRAWN,
    FIRST_CARD,
    FIRST_WAY,
    HELD_BITS,
    MARKED,
    MOST_A_SIDE,
    MOST_PLAYOUTS,
    MOST_TRIALS,
    OFFERED,
    PLACE,
    PLAYOUT,
    RATE,
    SECOND_CARD,
    SECOND_WAY,
    TAKEN,
    WAY,
    Bench,
    Playout,
    Trial,
)
from evenhand_kernels.lowering.runtime.dealer import LOG, LOGGED

TAKES, TAKES_OTHER = 1, 2  # a move's marks


@rule
def add_entry(bench: Bench, place: int, card: int, way: int) -> None:
    entry = bench.entry_count
    bench.entries[entry, PLACE], bench.entries[entry, CARD], bench.entries[entry, WAY] = place, card, way
    bench.entry_count += 1


@rule
def consider_offer(bench: Bench, seat: int, word: int, chosen: int) -> None:
    """The bot took the move at this place. A card that every move takes is not a choice, and is not counted."""
    entries, takers = bench.entries, bench.takers
    if bench.entry_count == 0:
        return
    verb, lot, is_shuffled = 0, below(bench, ALWAYS), False
    while verb < bench.verb_count and bench.verbs[verb] != word:
        verb += 1
    for entry in range(bench.entry_count):
        card, place = entries[entry, CARD], entries[entry, PLACE]
        takers[card, 0] += takers[card, 0] == 0 or takers[card, 1] != place
        takers[card, 1] = place
    for entry in range(bench.entry_count):
        card, way = entries[entry, CARD], entries[entry, WAY]
        if 0 < takers[card, 0] < bench.move_count:
            bench.counts[verb, way, card, OFFERED] += 1
            bench.counts[verb, way, card, TAKEN] += _takes(bench, chosen, card)
            for pair in range(NOTHING, bench.pair_count):
                if lot < _rate(bench, pair, card, way) and _has_room(bench):
                    if not is_shuffled:
                        _shuffle_moves(bench)
                    is_shuffled = True
                    _try_offer(bench, seat, card, way, verb, pair, chosen)
        takers[card, 0] = 0
    for entry in range(bench.entry_count):
        if entries[entry, PLACE] == chosen:
            _hold(bench, seat, 0, entries[entry, CARD])


@rule
def consider_draws(bench: Bench, notes: Ints) -> None:
    """Those that the dealer has logged since the last decision."""
    verb = bench.verb_count + 1
    for logged in range(notes[LOGGED]):
        seat, card, lot = notes[LOG + 2 * logged], notes[LOG + 2 * logged + 1], below(bench, ALWAYS)
        bench.counts[verb, DRAWN, card, OFFERED] += 1
        for pair in range(NOTHING, bench.pair_count):
            if lot < _rate(bench, pair, card, DRAWN) and _has_room(bench):
                luck, number = below(bench, 1 << 62), bench.draws + logged
                for arm in range(1 if pair == NOTHING else 2):
                    _add_trial(bench, seat, card, DRAWN, verb, pair)
                    for side in range(2):
                        playout = _add_playout(bench, seat, bench.made_count, pair, arm, side, luck)
                        bench.playouts[playout, Playout.swap_at] = NOTHING if side == 0 else number
                        bench.playouts[playout, Playout.draws_before] = number + 1
                        _link(bench, side, playout)
        _hold(bench, seat, 1, card)
    notes[LOGGED] = 0


@rule
def steer(bench: Bench, playout: Ints) -> int:
    """For a trial of a pair: the place of a move that takes its second card, or takes neither; else NOTHING."""
    pair, is_offered = bench.pairs[playout[Playout.pair]], False
    for entry in range(bench.entry_count):
        is_offered |= bench.entries[entry, CARD] == pair[SECOND_CARD] and bench.entries[entry, WAY] == pair[SECOND_WAY]
    if not is_offered:
        return NOTHING
    bench._position = playout[Playout.luck]
    _shuffle_moves(bench)
    _mark(bench, pair[SECOND_CARD], pair[FIRST_CARD])
    taking, other = _first_marked(bench, TAKES), _first_marked(bench, 0)
    return NOTHING if min(taking, other) == NOTHING else taking if playout[Playout.with_second] else other


@rule
def settle(bench: Bench, game_index: int) -> None:
    """Once the game's playouts are over."""
    for number in range(bench.settled, bench.trial_count):
        trial, links = bench.trials[number], bench.links[number - bench.settled]
        trial[Trial.game], trial[Trial.role] = game_index, bench.roles[trial[Trial.seat]]
        trial[Trial.with_card], trial[Trial.without_card] = _mean_win(bench, links[0]), _mean_win(bench, links[1])
    bench.settled = bench.trial_count


@rule
def _mean_win(bench: Bench, links: Ints) -> int:
    total = 0
    for link in range(1, 1 + links[0]):
        if bench.playouts[links[link], Playout.win] == NOTHING:
            return NOTHING
        total += bench.playouts[links[link], Playout.win]
    return int(total // links[0])


@rule
def _try_offer(bench: Bench, seat: int, card: int, way: int, verb: int, pair: int, chosen: int) -> None:
    _mark(bench, card, NOTHING if pair == NOTHING else bench.pairs[pair, SECOND_CARD])
    if min(_first_marked(bench, TAKES), _first_marked(bench, 0)) == NOTHING:
        return
    luck, most = below(bench, 1 << 62), MOST_A_SIDE if pair == NOTHING else 1
    for arm in range(1 if pair == NOTHING else 2):
        trial = _add_trial(bench, seat, card, way, verb, pair)
        for side in range(2):
            for turn in range(bench.move_count):
                place = bench.order[turn]
                if bench.moves[place, MARKED] == (TAKES if side == 0 else 0) and bench.links[trial, side, 0] < most:
                    playout = bench.moves[place, PLAYOUT] if pair == NOTHING else NOTHING
                    if playout == NOTHING:  # the cards of one offer share their playouts
                        playout = _add_playout(bench, seat, bench.made_count + 1, pair, arm, side, luck)
                        bench.playouts[playout, Playout.action] = NOTHING if place == chosen else bench.actions[place]
                    if pair == NOTHING:
                        bench.moves[place, PLAYOUT] = playout
                    _link(bench, side, playout)


@rule
def _rate(bench: Bench, pair: int, card: int, way: int) -> int:
    if pair == NOTHING:
        return int(bench.rates[way, card])
    is_its_first = bench.pairs[pair, FIRST_CARD] == card and bench.pairs[pair, FIRST_WAY] == way
    return int(bench.pairs[pair, RATE]) if is_its_first else 0


@rule
def _has_room(bench: Bench) -> bool:
    return (
        bench.trial_count - bench.settled + 2 <= MOST_TRIALS and bench.playout_count + 2 * MOST_A_SIDE <= MOST_PLAYOUTS
    )


@rule
def _takes(bench: Bench, place: int, card: int) -> bool:
    for entry in range(bench.entry_count):
        if bench.entries[entry, PLACE] == place and bench.entries[entry, CARD] == card:
            return True
    return False


@rule
def _shuffle_moves(bench: Bench) -> None:
    for place in range(bench.move_count):
        bench.order[place], bench.moves[place, PLAYOUT] = place, NOTHING
    shuffle(bench, bench.order[: bench.move_count])


@rule
def _mark(bench: Bench, card: int, other: int) -> None:
    for place in range(bench.move_count):
        bench.moves[place, MARKED] = 0
    for entry in range(bench.entry_count):
        found = bench.entries[entry, CARD]
        bench.moves[bench.entries[entry, PLACE], MARKED] |= TAKES if found == card else TAKES_OTHER * (found == other)


@rule
def _first_marked(bench: Bench, mark: int) -> int:
    for turn in range(bench.move_count):
        if bench.moves[bench.order[turn], MARKED] == mark:
            return int(bench.order[turn])
    return NOTHING


@rule
def _hold(bench: Bench, seat: int, was_drawn: int, card: int) -> None:
    bench.holding[seat, was_drawn, card // HELD_BITS] |= 1 << card % HELD_BITS


@rule
def _add_trial(bench: Bench, seat: int, card: int, way: int, verb: int, pair: int) -> int:
    """Gives its place among those of this game."""
    trial, place = bench.trials[bench.trial_count], bench.trial_count - bench.settled
    trial[Trial.decision], trial[Trial.seat], trial[Trial.card] = bench.made_count, seat, card
    trial[Trial.way], trial[Trial.verb], trial[Trial.pair] = way, verb, pair
    for side in range(2):
        bench.links[place, side, 0] = 0
        for word in range(bench.held_words):
            bench.held[bench.trial_count, side, word] = bench.holding[seat, side, word]
    bench.trial_count += 1
    return place


@rule
def _add_playout(bench: Bench, seat: int, scripted: int, pair: int, arm: int, side: int, luck: int) -> int:
    playout = bench.playouts[bench.playout_count]
    playout[Playout.seat], playout[Playout.scripted] = seat, scripted
    playout[Playout.action] = playout[Playout.swap_at] = NOTHING
    playout[Playout.pair], playout[Playout.with_second], playout[Playout.draws_before] = pair, 1 - arm, bench.draws
    playout[Playout.follows], playout[Playout.luck] = int(pair != NOTHING and arm + side > 0), luck
    bench.playout_count += 1
    return bench.playout_count - 1


@rule
def _link(bench: Bench, side: int, playout: int) -> None:
    """To the latest trial."""
    links = bench.links[bench.trial_count - bench.settled - 1, side]
    links[0] += 1
    links[links[0]] = playout

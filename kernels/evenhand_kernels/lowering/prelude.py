"""Python's and the language's own functions, written in the part of Python that can be compiled.

Nothing calls these: they are translated with the game. A parameter's hint is checked, and one of `list[...]`
makes a list of the argument.
"""

import collections
import math
from collections.abc import Callable
from typing import Any, TypeAlias

from evenhand_kernels.core.toolkit import outcome as toolkit
from evenhand_kernels.core.toolkit.chance import below
from evenhand_kernels.core.toolkit.sets import lowest
from evenhand_kernels.language import cards as plain
from evenhand_kernels.language import game as language
from evenhand_kernels.language import outcome
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import QUIET_ROUNDS
from evenhand_kernels.lowering.code import Verb
from evenhand_kernels.lowering.runtime import dealer, heap, knowledge, piles
from evenhand_kernels.lowering.runtime.slots import (
    EVERYBODY,
    FIRST_SEAT,
    OVER,
    PAUSE_STEP,
    PLAYERS,
    QUIET,
    ROLE,
    ROUNDS,
    SCORE,
    SPARE_ROLES,
    TEAM,
    TURNS,
    WAITING,
    WATCHERS,
    WINNERS,
)

# In compiled code these are numbers.
Card: TypeAlias = Any
Pile: TypeAlias = Any


def _primitive(name: str) -> Any:
    """Something that only the translation can do. `builtin` and `language_words` say how."""

    def stand_in() -> None:
        raise NotImplementedError(name)

    stand_in.__name__ = name
    return stand_in


MEM, TABLE, STATE, RULES, CHANCE = map(_primitive, ("mem", "table", "state", "rules", "chance"))
PLACES = {MEM: "mem", TABLE: "table", STATE: "mem", RULES: "table", CHANCE: "chance"}
HARMLESS = (outcome.is_tied, outcome.lead_is_shared, outcome.leaders_among, piles.count_kind, piles.kind_of)
keys_of, values_of, index_of, unordered = map(_primitive, ("keys_of", "values_of", "index_of", "unordered"))
hashed, with_fields = map(_primitive, ("hashed", "with_fields"))
not_none, in_order, word_of, player_at, game_has = map(
    _primitive, ("not_none", "in_order", "word_of", "player_at", "game_has")
)
number_among, choose_secretly, wait, picked = map(_primitive, ("number_among", "choose_secretly", "wait", "picked"))
chosen_together, are_alike, is_a_deck = map(_primitive, ("chosen_together", "are_alike", "is_a_deck"))


# Lists.


def first_equal(items: Any, wanted: Any) -> int:
    for place, item in enumerate(unordered(items)):
        if item is wanted or item == wanted:
            return place
    return -1


def index(items: Any, item: Any) -> int:
    place: int = index_of(items, item)
    assert place >= 0
    return place


def remove(items: Any, item: Any) -> None:
    list.pop(unordered(items), index(items, item))


def count(items: Any, wanted: Any) -> int:
    return sum(item == wanted for item in items)


def reverse(items: Any) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


def sort(items: Any, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
    """As in Python, the list is empty while its keys are worked out, and they must leave it so."""
    unsorted: Any = list(items)
    list.clear(items)
    sort_new(unsorted, key, reverse)
    assert not items
    heap.extend(MEM, items, unsorted, 1)


def sort_new(items: Any, key: Callable[[Any], Any] | None, reverse: bool) -> None:
    """By insertion, which is stable, and the quickest for a hand of cards."""
    keys = [item if key is None else key(item) for item in items]
    for unsorted in range(1, len(items)):
        item, value, place = items[unsorted], keys[unsorted], unsorted
        while place > 0 and (keys[place - 1] < value if reverse else value < keys[place - 1]):
            items[place], keys[place] = items[place - 1], keys[place - 1]
            place -= 1
        items[place], keys[place] = item, value


def replace_slice(items: Any, start: Any, stop: Any, new: Any) -> None:
    head = items[: start or 0]
    tail = items[len(head) + len(items[start:stop]) :]
    items.clear()
    items.extend(head)
    items.extend(new)
    items.extend(tail)


def pop_left(queue: Any) -> Any:
    return list.pop(queue, 0)


def append_left(queue: Any, item: Any) -> None:
    queue.insert(0, item)


def rotate(queue: Any, steps: int = 1) -> None:
    for _ in range(steps % len(queue) if queue else 0):
        queue.appendleft(queue.pop())


def joined_lists(lists: Any, start: Any) -> Any:
    for each in lists:
        start = start + each
    return start


def transposed(rows: list[Any]) -> Any:
    return [tuple(row[column] for row in rows) for column in range(min((len(row) for row in rows), default=0))]


def arrangements(items: list[Any], size: Any, any_order: bool) -> Any:
    """The permutations, or else the combinations, as `itertools` gives them."""
    count = len(items) if size is None else size
    assert count >= 0
    begun: list[list[int]] = [[] for _ in range(1)]
    for _ in range(count):
        begun = [
            [*places, place]
            for places in begun
            for place in range(0 if any_order or not places else places[-1] + 1, len(items))
            if place not in places
        ]
    return [tuple(items[place] for place in places) for places in begun]


def same_items(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(a == b for a, b in zip(one, other, strict=False))


def compare_items(one: Any, other: Any) -> int:
    for a, b in zip(one, other, strict=False):
        if a != b:
            return -1 if a < b else 1
    return len(one) - len(other)


def equal_or_none(one: Any, other: Any) -> Any:
    return one is other if one is None or other is None else not_none(one) == not_none(other)


def first_places(items: Any) -> list[int]:
    return [index_of(items, item) for item in items]


def first_alike(items: Any) -> list[int]:
    return [next(place for place, other in enumerate(items) if are_alike(item, other)) for item in items]


def highest(items: list[Any], key: Callable[[Any], Any]) -> list[Any]:
    keys = [key(item) for item in items]
    top = max(keys)
    return [item for item, value in zip(items, keys, strict=False) if value == top]


# Numbers.


def product_of(numbers: list[Any]) -> Any:
    result = 1
    for number in numbers:
        result = result * number
    return result


def greatest_divisor(one: int, other: int) -> int:
    while other:
        one, other = other, one % other
    return abs(one)


def whole_root(number: int) -> int:
    root = int(math.sqrt(number))
    return root - (root * root > number)


def bit_count(number: int) -> int:
    return sum(abs(number) >> place & 1 for place in range(63))


def member_for(members: Any, value: Any) -> Any:
    return next(member for member in members if member.value == value or member == value)


# Sets, which are lists that hold nothing twice.


def add(members: Any, item: Any) -> None:
    if item not in members:
        unordered(members).append(item)


def discard(members: Any, item: Any) -> None:
    if item in members:
        remove(members, item)


def update(members: Any, items: Any) -> None:
    for item in unordered(items):
        add(members, item)


def intersection_update(members: Any, other: Any) -> None:
    difference_update(members, difference(members, other))


def difference_update(members: Any, items: Any) -> None:
    for item in list(unordered(items)):
        discard(members, item)


def intersection(one: Any, other: Any) -> Any:
    return {item for item in one if item in other}


def difference(one: Any, other: Any) -> Any:
    return {item for item in one if item not in other}


def union(one: Any, other: Any) -> Any:
    return {*one, *other}


def symmetric_difference(one: Any, other: Any) -> Any:
    return union(difference(one, other), difference(other, one))


def is_subset(one: Any, other: Any) -> bool:
    return all(item in other for item in one)


def is_superset(one: Any, other: Any) -> bool:
    return is_subset(other, one)


def is_disjoint(one: Any, other: Any) -> bool:
    return not any(item in other for item in one)


def same_members(one: Any, other: Any) -> bool:
    return len(one) == len(other) and is_subset(one, other)


# Dicts, which are a list of keys and a list of values.


def value_for(mapping: Any, key: Any) -> Any:
    return values_of(mapping)[index(keys_of(mapping), hashed(key))]


def get(mapping: Any, key: Any, default: Any = None) -> Any:
    place = index_of(keys_of(mapping), hashed(key))
    return values_of(mapping)[place] if place >= 0 else default


def count_for(counts: Any, key: Any) -> Any:
    return get(counts, key, 0)


def value_or_new(mapping: Any, key: Any, factory: Callable[[], Any]) -> Any:
    if key not in mapping:
        mapping[key] = factory()
    return value_for(mapping, key)


def same_pairs(one: Any, other: Any) -> bool:
    return len(one) == len(other) and all(key in other and value_for(other, key) == value for key, value in one.items())


def set_value(mapping: Any, key: Any, value: Any) -> None:
    place = index_of(keys_of(mapping), hashed(key))
    if place < 0:
        keys_of(mapping).append(key)
        values_of(mapping).append(value)
    else:
        values_of(mapping)[place] = value


def set_default(mapping: Any, key: Any, default: Any = None) -> Any:
    if key not in mapping:
        mapping[key] = default
    return mapping[key]


def take_value(mapping: Any, key: Any) -> Any:
    place = index(keys_of(mapping), key)
    keys_of(mapping).pop(place)
    return values_of(mapping).pop(place)


def take_value_or(mapping: Any, key: Any, default: Any) -> Any:
    return take_value(mapping, key) if key in mapping else default


def forget(mapping: Any, key: Any) -> None:
    if key in mapping:
        take_value(mapping, key)


def empty(mapping: Any) -> None:
    keys_of(mapping).clear()
    values_of(mapping).clear()


def set_values(mapping: Any, other: Any) -> None:
    for key, value in dict(other).items():
        mapping[key] = value


def from_keys(keys: list[Any], value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


def add_counts(counts: Any, other: Any, sign: int) -> None:
    for key, value in other.items():
        counts[key] += value if sign > 0 else -value


def add_items(counts: Any, items: list[Any], sign: int) -> None:
    for item in items:
        if sign > 0:  # a step that is written out needs no check on the size of the sum
            counts[item] += 1
        else:
            counts[item] -= 1


def keep_positive(counts: Any) -> None:
    for key in [key for key, count in counts.items() if count <= 0]:
        take_value(counts, key)


def counts_gain(counts: Any, other: Any) -> None:
    add_counts(counts, other, 1)
    keep_positive(counts)


def counts_lose(counts: Any, other: Any) -> None:
    add_counts(counts, other, -1)
    keep_positive(counts)


def counts_plus(one: Any, other: Any) -> Any:
    both = one.copy()
    counts_gain(both, other)
    return both


def counts_minus(one: Any, other: Any) -> Any:
    left = one.copy()
    counts_lose(left, other)
    return left


def counts_within(one: Any, other: Any) -> bool:
    return all(one[key] <= other[key] for key in [*one, *other])


def same_counts(one: Any, other: Any) -> bool:
    return all(one[key] == other[key] for key in [*one, *other])


def elements(counts: Any) -> Any:
    return [key for key, count in counts.items() for _ in range(count)]


def total(counts: Any) -> Any:
    return sum(counts.values())


def most_common(counts: Any, most: Any = None) -> Any:
    return sorted(counts.items(), key=lambda pair: pair[1], reverse=True)[: most and max(most, 0)]


# Cards and piles.


def leaving(card: Card, pile: Pile) -> None:
    knowledge.covertly(MEM, TABLE, card, 0)
    knowledge.moving(MEM, TABLE, card, pile)


def move_to(card: Card, pile: Pile) -> None:
    leaving(card, pile)
    piles.take_out(MEM, card, pile)
    heap.append(MEM, pile, card)
    knowledge.covertly(MEM, TABLE, card, 0)


def move_under(card: Card, pile: Pile) -> None:
    leaving(card, pile)
    piles.take_out(MEM, card, pile)
    heap.insert(MEM, pile, 0, card)
    knowledge.covertly(MEM, TABLE, card, 0)


def insert_card(pile: Pile, place: int, card: Card) -> None:
    leaving(card, pile)
    playable = piles.playable(MEM, TABLE, card, pile)
    heap.insert(MEM, pile, place, playable)
    knowledge.placed(MEM, TABLE, playable, playable != word_of(card))
    knowledge.covertly(MEM, TABLE, playable, place)


def replace_card(pile: Pile, place: int, card: Card) -> None:
    leaving(card, pile)
    playable = piles.playable(MEM, TABLE, card, pile)
    MEM[heap.address(MEM, pile, place)] = playable
    knowledge.placed(MEM, TABLE, playable, playable != word_of(card))
    knowledge.covertly(MEM, TABLE, playable, place)


def put(pile: Pile, card: Card) -> None:
    insert_card(pile, len(pile), card)


def put_all(pile: Pile, cards: list[Card]) -> None:
    for card in list(cards):
        put(pile, card)


def fill(pile: Pile, kinds: list[Card]) -> None:
    if is_a_deck(kinds):
        put_all(pile, kinds)
    else:
        count = piles.fill(MEM, TABLE, pile, kinds)  # type: ignore[arg-type]
        knowledge.created(MEM, TABLE, pile, count)


def shuffle(pile: Pile) -> None:
    heap.shuffle_list(MEM, CHANCE, pile)
    knowledge.shuffled(MEM, TABLE, pile)


def sort_pile(pile: Pile, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
    sort(pile, key, reverse)
    knowledge.reordered(MEM, TABLE, pile, 0, -1)


def take(pile: Pile, source: Pile, count: int) -> int:
    knowledge.drawing(MEM, TABLE, pile, source, count)
    dealer.dealing(STATE, RULES, pile, source, count)
    return piles.draw(MEM, pile, source, count)


def draw(pile: Pile, source: Pile, count: int = 1, refill: Any = None) -> None:
    if refill is None:
        take(pile, source, count)
    else:
        draw_refilling(pile, source, count, refill)


def draw_refilling(pile: Pile, source: Pile, count: int, refill: Pile) -> None:
    while count > 0:
        if refill and not source:
            move_all(refill, source)
            shuffle(source)
        if not source:
            return
        count -= max(take(pile, source, count), 1)


def move_all(source: Pile, pile: Pile) -> None:
    take(pile, source, len(source))


def top(pile: Pile, count: int) -> Any:
    return pile[: -count - 1 : -1]


def seen_by(pile: Pile) -> str:
    watchers = MEM[word_of(pile) + WATCHERS] & EVERYBODY
    return "all" if watchers == EVERYBODY else "owner" if watchers else "nobody"


def count_kind(pile: Pile, kind: Card) -> int:
    return piles.count_kind(MEM, pile, kind)


# The game.


def score_of(game: Game, player: Player) -> Any:
    return player.score


def team_of(game: Game, player: Player) -> Any:
    return player.team


def roll(game: Game, sides: int) -> int:
    assert sides >= 1
    return below(CHANCE, sides) + 1


def pick(game: Game, items: Any) -> Any:
    listed = in_order(items)
    return picked(listed[below(CHANCE, len(listed))], listed)


def deal_roles(game: Game, roles: Any, seen_by: str = "all") -> None:
    assert seen_by in ("all", "owner", "nobody")
    shuffled: Any = list(in_order(roles))
    heap.shuffle_list(MEM, CHANCE, shuffled)
    for player, role in zip(game.players, shuffled, strict=False):
        player.role = role
        knowledge.role_dealt(MEM, TABLE, player, seen_by == "all", seen_by == "owner")
    MEM[SPARE_ROLES] = word_of(shuffled[len(game.players) :])


def all_choose(game: Game, options: Callable[[Any], Any], verb: Verb, or_else: Any = None) -> Any:
    """A redeal puts every seat back among those who wait, so that what they chose cannot leak."""
    chosen = [None for _ in range(TABLE[PLAYERS])]
    MEM[WAITING] = (1 << TABLE[PLAYERS]) - 1
    while MEM[WAITING] != 0:
        player = player_at(lowest(MEM[WAITING]))
        own = in_order(options(player)) if player in game.players else None
        chosen[player.seat] = choose_secretly(player, own, verb, or_else) if own else None
        MEM[WAITING] &= ~(1 << player.seat)
    chosen_together(chosen)
    return chosen


def end_turn(game: Game) -> None:
    game.turns += 1
    MEM[TURNS] += 1
    game._starter = game._starter or game.first_player
    if game_has("no rounds"):  # noqa: SIM102  (so that no other game can wait here)
        if MEM[TURNS] == TABLE[PAUSE_STEP]:
            wait()


def end_round(game: Game) -> None:
    game.rounds += 1
    update_scores(game)
    toolkit.end_round(STATE, RULES)
    MEM[QUIET] += 1
    if MEM[QUIET] == QUIET_ROUNDS or MEM[ROUNDS] == TABLE[PAUSE_STEP]:
        wait()


def play_on(game: Game, tie_break: str) -> bool:
    update_scores(game)
    toolkit.play_on(STATE, RULES, number_among("tie_breaks", tie_break))
    return outcome.lead_is_shared(STATE, RULES)


def update_scores(game: Game) -> None:
    for seat in range(TABLE[PLAYERS]):
        MEM[SCORE + seat] = game.score_of(player_at(seat))
        if game_has("teams"):
            MEM[TEAM + seat] = number_among("teams", game.team_of(player_at(seat)))
    if game_has("sides"):
        outcome.add_up_teams(STATE, RULES)


def update_seats(game: Game) -> None:
    update_scores(game)
    if game_has("roles"):
        for seat in range(TABLE[PLAYERS]):
            MEM[ROLE + seat] = number_among("roles", player_at(seat).role)


def update_turns(game: Game) -> None:
    MEM[FIRST_SEAT], MEM[TURNS] = (game._starter or game.first_player).seat, game.turns


def seats_of(players: list[Player]) -> int:
    seats = 0
    for player in players:
        seats |= 1 << player.seat
    return seats


def name_winners(game: Game, reason: str, winners: Any) -> None:
    named = outcome.leaders_among(STATE, RULES, seats_of(game.players)) if winners is None else seats_of(winners)
    outcome.name_winners(STATE, RULES, number_among("ends", reason), named)


def break_tie(step: str, key: Callable[[Any], Any]) -> None:
    if outcome.is_tied(STATE, RULES):
        MEM[OVER] = 0  # until the winners are kept, as the key may ask for a choice
        level = [player_at(seat) for seat in range(TABLE[PLAYERS]) if MEM[WINNERS] >> seat & 1]
        outcome.keep_winners(STATE, RULES, number_among("tie_breaks", step), seats_of(highest(level, key)))


def break_ties(steps: Any) -> None:
    if steps is not None:
        for step, key in steps.items():
            break_tie(step, key)


SUBSTITUTES: dict[Any, Any] = {
    **{getattr(owner, each.__name__): each for owner in (list, tuple) for each in (index, count)},
    **{getattr(list, each.__name__): each for each in (remove, reverse, sort)},
    **{
        getattr(set, each.__name__): each
        for each in (add, discard, remove, update, difference_update, intersection_update)
    },
    **{getattr(owner, each.__name__): each for owner in (set, frozenset) for each in (intersection, difference, union)},
    **{owner.issubset: is_subset for owner in (set, frozenset)},
    **{owner.issuperset: is_superset for owner in (set, frozenset)},
    **{owner.isdisjoint: is_disjoint for owner in (set, frozenset)},
    **{owner.symmetric_difference: symmetric_difference for owner in (set, frozenset)},
    **{getattr(collections.deque, each.__name__): each for each in (index, count, remove, reverse, rotate)},
    collections.deque.popleft: pop_left,
    collections.deque.appendleft: append_left,
    math.prod: product_of,
    math.gcd: greatest_divisor,
    math.isqrt: whole_root,
    int.bit_count: bit_count,
    dict.fromkeys: from_keys,
    collections.Counter.elements: elements,
    dict.get: get,
    dict.setdefault: set_default,
    dict.clear: empty,
    dict.update: set_values,
    collections.Counter.total: total,
    collections.Counter.most_common: most_common,
    **{getattr(plain.Card, each.__name__): each for each in (move_to, move_under)},
    **{getattr(plain.Pile, each.__name__): each for each in (put, fill, shuffle, draw, move_all, top)},
    plain.Pile.insert: insert_card,
    plain.Pile.sort: sort_pile,
    plain.Pile.extend: put_all,
    plain.Pile.count: count_kind,
    language.highest: highest,
    **{getattr(Game, each.__name__): each for each in (score_of, team_of, roll, pick, deal_roles, all_choose)},
    **{getattr(Game, each.__name__): each for each in (end_turn, end_round, play_on)},
}

"""The words of the language that the prelude cannot say: choices, the end, and what is seen."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from evenhand_kernels.language.cards import Pile
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.referee import NUMBERED
from evenhand_kernels.language.words import name_of
from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.attributes import MAY_BE_EITHER, Functions, attribute, column
from evenhand_kernels.lowering.calls import HANDLERS, UNEVALUATED, call, run, stands_for
from evenhand_kernels.lowering.code import ALLOCATES, PAUSES, USES_LUCK, WRITES, Assign, Line, Pause, Value
from evenhand_kernels.lowering.layout import Field
from evenhand_kernels.lowering.mixed import wordless, wordless_list
from evenhand_kernels.lowering.operators import by_word, equal
from evenhand_kernels.lowering.runtime import decisions
from evenhand_kernels.lowering.runtime.slots import EVERYBODY, ROUNDS
from evenhand_kernels.lowering.scope import NEVER, NONE, THE_GAME, Scope, boolean, from_word, retyped
from evenhand_kernels.lowering.sequences import Walk, as_list, listed, loop, parts_of, walk_over
from evenhand_kernels.lowering.targets import only_a_card
from evenhand_kernels.lowering.truth import joined
from evenhand_kernels.lowering.types import (
    CARD,
    INT,
    MAY_BE_A_PILE,
    PILE,
    PLAYER,
    Cell,
    Fails,
    Type,
    Unsupported,
    family_of,
    list_shape,
)

OFFERED = {
    "card": decisions.OF_CARDS,
    "target": decisions.OF_CARDS,
    "word": decisions.OF_WORDS,
    "int": decisions.OF_NUMBERS,
    "player": decisions.OF_NUMBERS,
}
PLAIN = ("int", "float", "word", "words", "player", "pile", "function", "unknown")  # these are alike if their words are
CARDS = ("card", "target")
DEEPEST_CARD = 3  # within an option's tuples, lists and objects

UNEVALUATED.add(Game.note)
HANDLERS[prelude.is_a_deck] = lambda scope, cards: boolean(str(cards.type.of is DeckList))
HANDLERS[prelude.player_at] = lambda scope, seat: retyped(seat, PLAYER)


@stands_for(prelude.game_has)
def _game_has(scope: Scope, what: Value) -> Value:
    outline, together = scope.game.definition.outline, scope.game.definition.game_class.cooperative
    has = {"teams": outline.teams, "sides": outline.teams or together, "roles": outline.roles}
    return boolean(str(bool((has | {"no rounds": not scope.game.definition.marks_rounds})[what.constant])))


@stands_for(prelude.number_among)
def _number_among(scope: Scope, what: Value, word: Value) -> Value:
    outline = scope.game.definition.outline
    number_of = functools.partial(outline.number, what.constant)
    word = scope.out.fixed(word)
    if word.type.kind in ("word", "unknown"):
        number = scope.out.fixed(by_word(scope, what.constant, number_of, word))
    elif word.type.kind == "card":
        number = scope.out.keep(str(number_of(None)), INT)
        of_kind = column(scope, retyped(word, CARD), what.constant + " by kind", number_of)
        scope.out.when(f"{word.text} != NONE", lambda: scope.out.emit(Assign(number.text, of_kind.text)))
    elif word.type.kind == "int" and "0" in getattr(outline, what.constant):  # which an IntEnum's names are not
        text = f"either({word.text} == NONE, {number_of(None)}, {number_of(-1)})"
        for each in NUMBERED:
            text = f"either({word.text} == {each}, {number_of(each)}, {text})"
        number = scope.out.keep(text, INT)
    else:
        raise Unsupported(f"A game's {what.constant} must be words, small numbers, cards or a plain Enum.")
    scope.out.when(f"{number.text} < 0", scope.out.fail)
    return number


@stands_for(prelude.in_order)
def _in_order(scope: Scope, options: Value) -> Value:
    if options.type.kind != "set":
        return listed(scope, options)
    if options.type.item.kind not in ("int", "word", "tuple", "unknown"):
        raise Unsupported("A set of cards or players has no fixed order. Use a list.")
    return call(scope, scope.constant(sorted), [options])


@stands_for(Pile)
def _new_pile(scope: Scope, seen_by: Value | None = None) -> Value:
    watchers = {"all": EVERYBODY, "nobody": 0}.get(seen_by.constant if seen_by else "all")
    if watchers is None:
        raise Unsupported(
            'A pile that is made during play is seen by "all" or "nobody". Declare a hand in the player\'s class.'
        )
    scope.out.emit(effects=[WRITES])
    return scope.out.keep(f"new_pile(mem, {watchers})", PILE)


def _rotated(scope: Scope, player: Value, skipped: int) -> Value:
    players, cell = as_list(scope, attribute(scope, THE_GAME, "players")), scope.cell("around")
    cell.absorb(players.type.item)
    scope.out.emit(effects=[ALLOCATES])
    return scope.out.keep(
        f"rotated(mem, {players.text}, {scope.sure(player, 'player').text}, {skipped})", Type("list", (cell,))
    )


HANDLERS[Game.around] = lambda scope, game, player: _rotated(scope, player, 0)


@stands_for(Game.others)
def _others(scope: Scope, game: Value, player: Value) -> Value:
    if scope.game.definition.game_class.around is not Game.around:
        raise Unsupported("The game has its own `around`, so give it its own `others` too.")
    return _rotated(scope, player, 1)


@stands_for(Player.look_at)
def _look_at(scope: Scope, player: Value, cards: Value) -> Value:
    seen = scope.out.fixed(listed(scope, cards, fresh=True))
    things = wordless_list(scope, seen)
    if things.type.item.kind in CARDS:
        scope.out.track(f"looked_at(mem, table, {player.text}, {things.text})")
    if things.type.item.kind in ("player", "target"):
        scope.out.track(f"looked_at_roles(mem, {player.text}, {things.text})")
    return seen


@stands_for(Game.shuffle)
def _shuffle(scope: Scope, game: Value, items: Value) -> Value:
    items = scope.out.fixed(scope.sure(items, "list", "pile", "tuple"))
    if items.type.kind == "pile":
        return run(scope, prelude.shuffle, items)
    if items.type.of == MAY_BE_A_PILE:
        raise Unsupported(MAY_BE_EITHER)
    scope.out.emit(Line(f"shuffle_list(mem, chance, {scope.changeable(items).text})"), effects=[WRITES, USES_LUCK])
    if _may_hold_cards(scope, items.type.item.other):
        scope.out.track("scrambling(mem, table, 1)")
    if not scope.game.definition.face_down_lists.isdisjoint(map(name_of, getattr(scope.here, "args", ()))):
        scope.layout.face_down.update(items.type.cells)
        scope.out.track(f"turned_down(mem, {items.text})")
    return NONE


@stands_for(Game.deal_decks)
def _deal_decks(scope: Scope, game: Value) -> Value:
    cell = scope.cell("decks")
    cell.absorb(scope.layout.deck_type)
    scope.out.emit(effects=[WRITES, USES_LUCK, ALLOCATES])
    return scope.out.keep("deal_decks(mem, table, chance)", Type("list", (cell,)))


@stands_for(prelude.picked)
def _picked(scope: Scope, item: Value, among: Value) -> Value:
    item = scope.out.fixed(item)
    if item.type.other.kind in CARDS:
        scope.out.track(f"chosen(mem, table, 0, {wordless(item).text}, {wordless_list(scope, among).text})")
    return item


@stands_for(prelude.chosen_together)
def _chosen_together(scope: Scope, chosen: Value) -> Value:
    walk = walk_over(scope, chosen)

    def note(seat: Value) -> None:
        call = f"chosen_together(mem, table, {seat.text}, {{}})"
        _for_cards_in(scope, walk.item(seat.text), lambda card: scope.out.track(call.format(card)))

    if _may_hold_cards(scope, chosen.type.item.other):
        loop(scope, Walk(walk.length, lambda seat: Value(seat, INT)), note)
    return NONE


def _for_cards_in(scope: Scope, option: Value, note: Callable[[str], None], depth: int = DEEPEST_CARD) -> None:
    """An option may be a card, or have some among its parts. One that is given may be None."""
    kind = option.type.other
    if not _may_hold_cards(scope, kind, depth):
        return
    option = scope.out.fixed(only_a_card(wordless(option)))
    if kind.kind in CARDS:
        note(option.text)
        return

    def within(part: Value) -> None:
        _for_cards_in(scope, part, note, depth - 1)

    def each_part() -> None:
        if kind.kind == "list":
            loop(scope, walk_over(scope, retyped(option, kind.sure)), within)
        for place, cell in enumerate(_cells_of(scope, kind) if kind.kind != "list" else ()):
            within(Value(f"max(mem[{option.text} + HEAD + {place}], NONE)", cell.type.other))

    scope.out.when(f"{option.text} > 0", each_part)


def _cells_of(scope: Scope, kind: Type) -> Sequence[Cell]:
    if kind.kind == "object":
        return [field.cell for field in scope.layout.object_fields[family_of(kind.of[0])].values()]
    return kind.cells if kind.kind in ("tuple", "list") else ()


def _may_hold_cards(scope: Scope, kind: Type, depth: int = DEEPEST_CARD) -> bool:
    parts = _cells_of(scope, kind) if depth else ()
    return kind.kind in CARDS or any(_may_hold_cards(scope, each.type.other, depth - 1) for each in parts)


def _keys(scope: Scope, options: Value) -> str:
    """A list of numbers, which are the same for options that are alike."""
    item = options.type.item
    if item.other.kind in CARDS and any(map(_holds_more, scope.layout.card_fields.values())):
        return run(scope, prelude.first_alike, options).text
    if item.other.kind in CARDS:
        return (
            f"card_keys(mem, table, {options.text})" if scope.layout.card_fields else f"kind_keys(mem, {options.text})"
        )
    if item.other.kind in PLAIN:
        return options.text
    are_words = all(cell.type.other.kind in (*PLAIN, *CARDS) for cell in item.cells)
    if item.kind == "tuple" and not item.optional and are_words:
        return f"tuple_keys(mem, {options.text})"
    return run(scope, prelude.first_places, options).text


def _holds_more(field: Field) -> bool:
    """Whether two of its values may be equal, and yet lie apart."""
    return field.cell.type.in_heap and field.cell.type.other.kind not in (*CARDS, "pile")


@stands_for(prelude.are_alike)
def _are_alike(scope: Scope, one: Value, other: Value) -> Value:
    """Of two options, each of which may be a card."""
    first, second = (scope.out.fixed(each).text for each in (one, other))

    def have_the_same(field: Field) -> Value:
        own, theirs = (from_word(f"mem[{each} + {field.place}]", field.cell.type) for each in (first, second))
        is_same = boolean(f"(mem[{first} + {field.place}] == mem[{second} + {field.place}])")
        if not _holds_more(field):
            return is_same
        are_there = boolean(f"(min({own.text}, {theirs.text}) > 0)")
        are_equal = [lambda: are_there, lambda: replace(equal(scope, own, theirs), safe=False)]
        return joined(scope, [lambda: is_same, lambda: joined(scope, are_equal, every=True)], every=False)

    of_a_kind = boolean(f"(is_card(min({first}, {second})) and mem[{first} + ROW] == mem[{second} + ROW])", safe=False)
    fields = [functools.partial(have_the_same, each) for each in scope.layout.card_fields.values()]
    tests = [lambda: boolean(f"({first} == {second})"), lambda: joined(scope, [lambda: of_a_kind, *fields], True)]
    return joined(scope, tests, every=False)


def _ask(
    scope: Scope, player: Value, options: Value, rated: Type, flags: int, count: str, verb: Value, or_else: Value
) -> None:
    """`rated` is the type of what a strategy is given."""
    game, out = scope.game, scope.out
    key = rated.signature(), bool(flags & decisions.SEVERAL), verb.constant if isinstance(verb.constant, str) else None
    if key not in game.option_types:
        game.option_types[key] = len(game.option_types) + 1, game.cell("option", key)
    number, cell = game.option_types[key]
    cell.absorb(rated)
    flags |= OFFERED.get(options.type.item.other.kind, 0) | decisions.AND_WORDS * options.type.item.is_mixed
    flags |= decisions.OF_TUPLES * bool(_is_a_tuple(options.type.item.other))
    flags |= decisions.SECRET * out.in_secret | number << decisions.FLAG_BITS
    if or_else.type.kind not in ("word", "unknown"):
        raise Unsupported('`or_else` takes a word, such as "pass".')
    if options.type.item.other.kind in CARDS:
        scope.out.track(f"looked_at(mem, table, {player.text}, {wordless_list(scope, options).text})")
    asking = Line(f"ask(mem, {player.text}, {flags}, {count}, {scope.sure(verb, 'word').text}, {or_else.text})")
    out.emit(asking, Pause(verb=key[2], site=scope.site), effects=[WRITES, PAUSES])


def _is_a_tuple(kind: Type) -> bool:
    """Tuples of unequal lengths are kept as lists."""
    return kind.kind in ("tuple", "list") and bool(kind.is_frozen) and kind.of is not DeckList


def _note_choice(scope: Scope, player: Value, verb: Value, card: Value, among: Value) -> None:
    if card.type.other.kind not in CARDS:
        chosen = f"chosen(mem, table, 1 << {player.text}, {{0}}, mem[max({{0}}, 0) + PILE])"
        _for_cards_in(scope, card, lambda each: scope.out.track(chosen.format(each)))
        return
    card, among = only_a_card(wordless(card)), wordless_list(scope, among)
    tallied = scope.game.tallied
    verbs = [verb.constant] if isinstance(verb.constant, str) else scope.game.definition.card_verbs
    tallied += [each for each in verbs if each not in tallied]
    if isinstance(verb.constant, str):
        tally = str(tallied.index(verb.constant))
    else:
        tally = by_word(scope, "tally", lambda word: tallied.index(word) if word in tallied else -1, verb).text
    place = f"TALLIES + ({tally} * table[PLAYERS] + {player.text}) * table[KIND_COUNT] + table[mem[{card.text} + ROW]]"
    tests = [f"{card.text} != NONE"] * card.type.optional + [f"{tally} >= 0"] * (not tally.isdigit())
    scope.out.when(" and ".join(tests) or "True", lambda: scope.out.emit(Line(f"mem[{place}] += 1")))
    scope.out.track(f"chosen(mem, table, 1 << {player.text}, {card.text}, {among.text})")


@stands_for(Player.choose)
def _choose(scope: Scope, player: Value, options: Value, verb: Value, or_else: Value = NONE) -> Value:
    out = scope.out
    verb, or_else, is_range = (
        out.fixed(verb),
        out.fixed(or_else),
        isinstance(options.unbuilt, Walk) and options.unbuilt.is_distinct,
    )
    options = out.fixed(_in_order(scope, options))
    item = options.type.item
    if item.kind == "card" and not item.optional and not scope.layout.card_fields:
        offer = f"distinct_cards(mem, table, {options.text})"
    else:
        offer = options.text if is_range else f"distinct_by(mem, {options.text}, {_keys(scope, options)})"
    out.emit(Line(f"mem[OFFER] = {offer}"))
    _ask(scope, player, options, item, 0, "mem[mem[OFFER] + LENGTH]", verb, or_else)
    taken = from_word("mem[mem[mem[OFFER] + ITEMS] + move]", item)
    if or_else.type.kind == "unknown":
        chosen = out.keep(taken.text, item)
    else:
        none = "float(NONE)" if item.kind == "float" else "NONE"
        chosen = out.keep(
            f"either(move < mem[mem[OFFER] + LENGTH], {taken.text}, {none})",
            item.or_none,
        )
    _note_choice(scope, player, verb, chosen, options)
    return chosen


@stands_for(prelude.choose_secretly)
def _choose_secretly(scope: Scope, player: Value, options: Value, verb: Value, or_else: Value) -> Value:
    player, scope.out.in_secret = scope.out.fixed(player), True
    try:
        return _choose(scope, player, options, verb, or_else)
    finally:
        scope.out.in_secret = False


@stands_for(Player.choose_several)
def _choose_several(scope: Scope, player: Value, cards: Value, verb: Value, between: Value) -> Value:
    out, cell = scope.out, scope.cell("several")
    verb, options = out.fixed(verb), out.fixed(_in_order(scope, cards))
    fewest, most = (scope.sure(each, "int").text for each in parts_of(scope, between, 2))
    cell.absorb(options.type.item)
    for own in options.type.cells if cell.type.converts(options.type.item) else ():
        own.absorb(cell.type)
    count = out.keep(f"offer_groups(mem, {_keys(scope, options)}, {fewest}, {most})", INT)
    out.emit(Line(f"mem[OFFER] = {options.text}"))
    _ask(scope, player, options, Type("list", (cell,)), decisions.SEVERAL, count.text, verb, NONE)
    chosen = out.keep(f"group_chosen(mem, {list_shape(cell.type)}, move)", Type("list", (cell,)))
    if _may_hold_cards(scope, cell.type.other):
        loop(scope, walk_over(scope, chosen), lambda card: _note_choice(scope, player, verb, card, options))
    return chosen


@stands_for(prelude.wait)
def _wait(scope: Scope) -> Value:
    scope.out.emit(Line("ask(mem, table[PAUSE_SEAT], 0, 1, NONE, NONE)"), Pause(), effects=[WRITES, PAUSES])
    return NONE


def update_result(scope: Scope) -> None:
    """Put all that is stored with a game into the core's fields."""
    run(scope, prelude.update_seats, THE_GAME)
    _update_counts(scope)


def _update_counts(scope: Scope) -> None:
    run(scope, prelude.update_turns, THE_GAME)
    definition, out = scope.game.definition, scope.out
    places = scope.layout.counters | ({} if definition.marks_rounds else {"rounds": ROUNDS})
    for name, place in places.items():
        if hasattr(definition.game_class, name):
            out.emit(Line(f"mem[{place}] = {scope.sure(attribute(scope, THE_GAME, name), 'int').text}"))
            continue
        out.emit(Line(f"mem[{place}] = 0"))

        def add(player: Value, name: str = name, place: int = place) -> None:
            out.emit(Line(f"mem[{place}] += {scope.sure(attribute(scope, player, name), 'int').text}"))

        loop(scope, Walk("table[PLAYERS]", lambda seat: retyped(out.keep(seat, INT), PLAYER)), add)


@stands_for(Game.end)
def end(scope: Scope, game: Value, reason: Value, winners: Value = NONE, tie_breaks: Value = NONE) -> Value:
    reason, winners = scope.out.fixed(reason), scope.out.fixed(scope.built(winners))
    if winners.type.kind == "player":
        raise Fails
    if winners.type.kind == "set":  # their order does not matter
        winners = retyped(winners, Type("list", winners.type.cells, winners.type.optional))
    run(scope, prelude.update_seats, THE_GAME)
    run(scope, prelude.name_winners, game, reason, winners)
    if isinstance(tie_breaks.unbuilt, Functions):
        for step, key in tie_breaks.unbuilt.pairs:
            run(scope, prelude.break_tie, step, key)
    elif tie_breaks.type.kind != "unknown":
        run(scope, prelude.break_ties, tie_breaks)
    _update_counts(scope)  # last, as a tie-break may add to them
    scope.out.emit(Pause(for_ever=True), effects=[WRITES, PAUSES])
    return NEVER

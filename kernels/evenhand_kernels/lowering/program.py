"""Lowers a whole game to a program, whose text the compiler takes."""

import ast
import functools
import math
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from evenhand_kernels.core import memory
from evenhand_kernels.core.contract import GameRules
from evenhand_kernels.core.options import Value as OptionValue
from evenhand_kernels.core.records import words_in
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.core.toolkit import chance, outcome, sets
from evenhand_kernels.language import outcome as ending
from evenhand_kernels.language.definition import PLAYED_OUT, Definition
from evenhand_kernels.language.game import Game
from evenhand_kernels.lowering import builtin, machine, prelude, statements  # noqa: F401  (they fill the translation's tables)
from evenhand_kernels.lowering.attributes import attribute
from evenhand_kernels.lowering.calls import call, give_back, run, translate
from evenhand_kernels.lowering.code import PAUSES, USES_LUCK, Function, Value, as_verb, falls_through
from evenhand_kernels.lowering.image import Image, keywords_of
from evenhand_kernels.lowering.language_words import end, update_result
from evenhand_kernels.lowering.layout import Layout
from evenhand_kernels.lowering.litter import collect_in_long_loops
from evenhand_kernels.lowering.machine import Machine, function_text, reached_from
from evenhand_kernels.lowering.runtime import (
    arithmetic,
    dealer,
    decisions,
    decks,
    groups,
    heap,
    knowledge,
    piles,
    slots,
    taints,
)
from evenhand_kernels.lowering.scope import THE_GAME, Routine, Scope, Translation, Writer, from_word
from evenhand_kernels.lowering.secrecy import Node, PublicField, follow_secrets
from evenhand_kernels.lowering.senses.labels import Labels
from evenhand_kernels.lowering.senses.moves import MoveParts
from evenhand_kernels.lowering.senses.view import View
from evenhand_kernels.lowering.senses.waits import Wait, waits_in
from evenhand_kernels.lowering.truth import one_of, truth
from evenhand_kernels.lowering.types import FLOAT, INT, PLAYER, SEQUENCES, UNKNOWN, WORD, Type, Unsupported, list_shape
from evenhand_kernels.lowering.variables import Variables

MOST_PASSES = 100
NO_TYPES = "The types of the game's values could not be worked out. Avoid lists that nest ever deeper."
SCORING = ("score_of", "team_of")
RUNTIME = (
    memory,
    chance,
    sets,
    outcome,
    ending,
    slots,
    heap,
    arithmetic,
    piles,
    groups,
    decisions,
    decks,
    knowledge,
    dealer,
    taints,
)
NAMES = {name: value for module in RUNTIME for name, value in vars(module).items()}  # that lowered code may use
NAMES |= {
    "math": math,
    "goto": machine.goto,
    "label": machine.label,
    "count_work": machine.count_work,
}
ENTRIES = """
def update_scores(mem: Memory, table: Memory) -> None:
    {scores}(mem, table)

def update_result(mem: Memory, table: Memory) -> None:
    {result}(mem, table)

def rate(mem: Memory, table: Memory, listed: Memory, count: int, strategy: int) -> None:
    pass
"""
STRATEGY = """
    for place in range(count if strategy == {number} else 0):
        mem[RATINGS + (listed[place] & PLACE)] = as_bits({rate}(mem, table, listed[place] & PLACE))
"""


@dataclass(frozen=True)
class Program:
    layout: Layout
    text: str  # its functions, among which are the boundary's entries
    tallied: Sequence[str]  # verbs
    sites: Sequence[tuple[str, int]]
    waits: Mapping[int, Wait]  # by the block at which play goes on
    option_types: Sequence[Type]  # by the number that `ask` is given
    mere_counters: Set[str]  # those that the rules never read
    holds_secrets: bool  # whether anything hidden may outlast a choice
    field_taints: Mapping[str, int]  # in an audit: the slot of each public field's

    def fill(self, rules: GameRules, values: Mapping[str, OptionValue]) -> None:
        words, _, _ = self._tables(values)
        words_in(rules)[slots.IMAGE : len(words)] = words[slots.IMAGE :]
        rules._used = len(words)

    def senses(self, values: Mapping[str, OptionValue]) -> Senses:
        _, view, moves = self._tables(values)
        return Senses(view.features(), moves.label_of)

    def _tables(self, values: Mapping[str, OptionValue]) -> tuple[list[int], View, MoveParts]:
        definition = self.layout.definition
        kinds = definition.kinds(values)
        game = definition.game_before_play(values, kinds)
        image = Image(self.layout, game, kinds, len(self.tallied))
        words = image.rules_words(definition.kinds_of_move)
        labels = Labels(image)
        view, moves = View(image, labels, self.waits, self.mere_counters), MoveParts(image, labels, self.option_types)
        words[slots.VIEW], words[slots.PARTS] = view.add_to(words), moves.add_to(words)
        return words, view, moves


def lower(definition: Definition, defaults: Mapping[str, OptionValue], audit: bool = False) -> Program:
    """Raises Unsupported, or a group of them, if the game can only be played as plain Python."""
    kinds = definition.kinds(defaults)
    try:
        keywords_of(kinds)
    except ValueError as error:
        raise Unsupported(f"{str(error).capitalize()} Read rare ones with `find=`.") from None
    game = Translation(definition, definition.game_before_play(defaults, kinds), kinds)
    bodies: dict[str, Callable[[Scope], object]] = {"main": _main, "result": update_result, "scores": _update_scores}
    bodies |= {f"rate{number}": functools.partial(_rate, name) for number, name in enumerate(definition.strategies)}
    roots = {name: Function(f"{name}_{number}", game.cell(name)) for number, name in enumerate(bodies)}
    game.functions |= roots  # type: ignore[arg-type]
    for _ in range(MOST_PASSES):
        before, game.done = game.changed.count, set()
        for name, body in bodies.items():
            try:
                translate(game, roots[name], functools.partial(_root, body))
            except Unsupported as refusal:
                game.refusals.setdefault(refusal.place, refusal)
                game.under_way.clear()
        if game.changed.count == before and not game.refusals:
            _declare_secrets(game)
        if game.changed.count == before:
            break
    else:
        game.refusals = game.refusals or {None: Unsupported(NO_TYPES)}
    if game.refusals:
        raise ExceptionGroup("", sorted(game.refusals.values(), key=lambda each: each.place or ("", 0)))
    for name, function in list(roots.items())[1:]:
        if function.effects & {PAUSES, USES_LUCK}:
            rates = name.startswith("rate")
            raise _must_only_read(definition, [list(definition.strategies)[int(name[4:])]] if rates else SCORING)
    collect_in_long_loops(roots["main"], list(roots.values())[1:])
    strategies = [each for name, each in roots.items() if name.startswith("rate")]
    tainted = follow_secrets(roots["main"], strategies, game.layout, audit) if definition.hides_something else {}
    program = _program(game, roots, tainted)
    try:
        Image(game.layout, game.layout.sample, kinds, len(game.tallied)).rules_words(definition.kinds_of_move)
    except ValueError as error:
        raise Unsupported(f"In compiled play, {error}") from None
    return program


def _must_only_read(definition: Definition, names: Sequence[str]) -> Unsupported:
    owner = definition.game_class
    own = [name for name in names if getattr(owner, name) is not getattr(Game, name, None)]
    refusal = Unsupported(
        f"`{'` or `'.join(own or names)}` must not roll, choose, end the game or use recursion. Have it only read the "
        "position, with loops."
    )
    code = own and getattr(owner, own[0]).__code__
    refusal.place = (code.co_filename, code.co_firstlineno) if code else None
    return refusal


def _program(game: Translation, roots: Mapping[str, Function], tainted: Mapping[Node, int]) -> Program:
    layout = game.layout
    runner = Machine(roots["main"])
    places = {name: layout.reserve() for name in runner.lasting}
    layout.variable_roots = [slot for name, slot in places.items() if runner.types[name].in_heap]
    functions = [function_text(each) for each in reached_from(*roots.values()) if PAUSES not in each.effects]
    rates = [each.name for name, each in roots.items() if name.startswith("rate")]
    entries = ENTRIES.format(scores=roots["scores"].name, result=roots["result"].name)
    entries += "".join(STRATEGY.format(number=number, rate=name) for number, name in enumerate(rates))
    text = "\n".join([f"TALLIES = {layout.state_size}", *functions, runner.text(places), entries])
    offered = [cell.type.item if several else cell.type for (_, several, _), (_, cell) in game.option_types.items()]
    read = {node.attr for _, node in game.definition.flow.nodes if isinstance(node, ast.Attribute) and _is_read(node)}
    waits, mere_counters = waits_in(runner, places, tainted), game.definition.counters.keys() - read
    fields = {node.name: slot for node, slot in tainted.items() if isinstance(node, PublicField)}
    return Program(
        layout,
        text,
        game.tallied,
        game.sites,
        waits,
        [UNKNOWN, *offered],
        mere_counters,
        slots.HELD in tainted.values(),
        fields,
    )


def _is_read(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)


def _declare_secrets(game: Translation) -> None:
    """Whether a secret field is a list of its values is known only once the rules have been read."""
    definition, layout = game.definition, game.layout
    for owner, field_named in (
        (definition.game_class, layout.game_field),
        (definition.player_class, layout.player_field),
    ):
        for name, secret in definition.secrets(owner).items():
            cell, (slot, values) = field_named(name).cell, layout.constant(secret.values)
            is_list = cell.type.kind in SEQUENCES and (cell.type.kind == "list" or values.item.kind != "tuple")
            for each in cell.type.cells if is_list else [cell]:
                each.unify(values.cells[0])
            field, none = field_named(name), layout.secret_none(field_named(name))
            if is_list and cell.type.item.optional and None not in (secret.start or ()):
                word = memory.as_bits(float(slots.NONE)) if cell.type.item.kind == "float" else slots.NONE
                layout.start_words |= dict.fromkeys(range(none, none + layout.most_players), word)
            layout.secrets[owner, name] = field.place, owner is definition.player_class, is_list, slot, none


_NOWHERE: Any = ast.parse("lambda: None", mode="eval").body


def _root(body: Callable[[Scope], object], out: Writer) -> None:
    scope = Scope(out, Routine(_NOWHERE, Variables(_NOWHERE), prelude.end_turn, False), out.function)  # type: ignore[arg-type]
    with scope.at(_NOWHERE):
        body(scope)


def _main(scope: Scope) -> None:
    scope.out.emit(effects=[PAUSES])
    returned = call(scope, attribute(scope, THE_GAME, "play"), [])
    if falls_through(scope.out.body) and (returned.type.optional or returned.type.kind != "unknown"):
        end(scope, THE_GAME, scope.constant(PLAYED_OUT))


def _update_scores(scope: Scope) -> None:
    run(scope, prelude.update_seats, THE_GAME)


def _rate(strategy: str, scope: Scope) -> None:
    """The strategy is translated for each verb and type of option. `or_else` is worth 0, as is a rating of None."""
    out = scope.out
    move = out.new_name(INT)
    out.function.parameters = [move]
    out.function.result.absorb(FLOAT)

    def rate(option: Type, several: bool, verb: str | None) -> None:
        with scope.at(vars(_NOWHERE).setdefault(f"rating {number}", ast.Pass())):
            chosen = (
                f"group_chosen(mem, {list_shape(option.item)}, {move})"
                if several
                else f"mem[mem[mem[OFFER] + ITEMS] + {move}]"
            )
            given = out.keep(from_word(chosen, option).text, option)
            word = Value("mem[VERB]", WORD) if verb is None else as_verb(scope.constant(str(verb)))
            asked = [Value("mem[SEAT]", PLAYER), word, given]
            rating = out.fixed(scope.built(call(scope, attribute(scope, THE_GAME, strategy), asked)))
            if rating.type.optional:
                rating = one_of(
                    scope, truth(scope, rating), lambda: scope.sure(rating), lambda: scope.constant(0), scope.cell()
                )
            give_back(scope, scope.sure(rating, "float", "int"))

    for (_, several, verb), (number, cell) in list(scope.game.option_types.items()):
        test = f"mem[ASKED] >> FLAG_BITS == {number} and ({several} or {move} < mem[mem[OFFER] + LENGTH])"
        out.when(test, functools.partial(rate, cell.type, several, verb))
    give_back(scope, scope.constant(0))

"""Lowers a whole game, and makes the core's rules of it."""

import ast
import functools
import hashlib
import linecache
import math
import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from evenhand_kernels.core import memory
from evenhand_kernels.core.contract import GameRules
from evenhand_kernels.core.options import Value as OptionValue
from evenhand_kernels.core.records import words_in
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.core.toolkit import actions, chance, outcome, sets
from evenhand_kernels.language import outcome as ending
from evenhand_kernels.language.definition import PLAYED_OUT, Definition
from evenhand_kernels.language.game import Game
from evenhand_kernels.language.referee import Referee
from evenhand_kernels.lowering import builtin, prelude, statements  # noqa: F401  (they fill the translation's tables)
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
    groups,
    heap,
    knowledge,
    piles,
    redeal,
    slots,
)
from evenhand_kernels.lowering.scope import THE_GAME, Routine, Scope, Translation, Writer, from_word
from evenhand_kernels.lowering.senses.labels import Labels
from evenhand_kernels.lowering.senses.moves import MoveParts
from evenhand_kernels.lowering.senses.view import View
from evenhand_kernels.lowering.senses.waits import Wait, waits_in
from evenhand_kernels.lowering.truth import one_of, truth
from evenhand_kernels.lowering.types import FLOAT, INT, PLAYER, SEQUENCES, UNKNOWN, WORD, Type, Unsupported, list_shape
from evenhand_kernels.lowering.variables import Variables

MOST_PASSES = 100
SCORING = ("score_of", "team_of")
RUNTIME = (slots, heap, arithmetic, piles, groups, decisions, knowledge, redeal)
MODULES = (memory, actions, chance, sets, outcome, ending, *RUNTIME)
CONTRACT = """
def setup(state, rules, chance):
    load_image(memory_of(state), memory_of(rules))
    state._tracking = {tracks}
    run(state, rules, 0, chance)

def apply(state, rules, action, chance):
    run(state, rules, action & PLACE, chance)

def resample(state, rules, seat, chance):
    redeal(memory_of(state), memory_of(rules), seat, chance)
    {update_scores}(state, rules)

def update_result(state, rules):
    {update_result}(state, rules)
"""
STRATEGY = """
def appeal_{number}(state, rules, action):
    return {rate}(state, rules, action & PLACE)

def strategy_{number}(state, rules, listed, luck):
    return best_action(state, rules, listed, luck, appeal_{number})
"""


@dataclass(frozen=True)
class Program:
    """A game as core rules. There are two texts of it: the one for search also keeps what each seat knows."""

    layout: Layout
    texts: Mapping[bool, str]
    tallied: Sequence[str]  # verbs
    sites: Sequence[tuple[str, int]]
    waits: Mapping[int, Wait]  # by the block at which play goes on
    option_types: Sequence[Type]  # by the number that `ask` is given
    mere_counters: Set[str]  # those that the rules never read

    @property
    def tallies_start(self) -> int:
        return self.layout.state_size

    def rules(self, for_search: bool) -> Mapping[str, Rule]:
        return _rules_in(self.texts[for_search])

    def with_dealer(self) -> "Program":
        """For experiments on cards: every draw goes through `dealer.deal`."""
        texts = {key: re.sub(r"\bdraw\(mem, ", "deal(state, rules, ", text) for key, text in self.texts.items()}
        return replace(
            self, texts={key: f"from {dealer.__name__} import deal\n\n{text}" for key, text in texts.items()}
        )

    @property
    def pile_slots(self) -> list[int]:
        """Of the player's fields that hold a pile."""
        return [each.place for each in self.layout.player_fields.values() if each.cell.type.kind == "pile"]

    def fill(self, rules: GameRules, values: Mapping[str, OptionValue]) -> None:
        words, _, _ = self._tables(values)
        words_in(rules)[slots.IMAGE : len(words)] = words[slots.IMAGE :]
        rules._used = len(words)

    def senses(self, values: Mapping[str, OptionValue]) -> Senses:
        _, view, moves = self._tables(values)
        return Senses(view.sights(), moves.label_of, is_vetted=True)

    def _tables(self, values: Mapping[str, OptionValue]) -> tuple[list[int], View, MoveParts]:
        definition = self.layout.definition
        kinds = definition.kinds(values)
        game = definition.new_game(values, kinds, Referee(lambda decision: 0))
        image = Image(self.layout, game, kinds, len(self.tallied))
        words = image.rules_words(definition.kinds_of_move)
        labels = Labels(image)
        view, moves = View(image, labels, self.waits, self.mere_counters), MoveParts(image, labels, self.option_types)
        words[slots.VIEW], words[slots.PARTS] = view.add_to(words), moves.add_to(words)
        return words, view, moves

    def site(self, state: Any) -> tuple[str, int] | None:
        """The line that last added to a list, or called itself."""
        return self.sites[state._site - 1] if state._site else None


def lower(definition: Definition, defaults: Mapping[str, OptionValue]) -> Program:
    """Raises Unsupported if the game can only be played as plain Python."""
    kinds = definition.kinds(defaults)
    try:
        keywords_of(kinds)
    except ValueError as error:
        raise Unsupported(f"{str(error).capitalize()} Read rare ones with `find=`.") from None
    game = Translation(definition, definition.new_game(defaults, kinds, Referee(lambda decision: 0)), kinds)
    bodies: dict[str, Callable[[Scope], object]] = {"main": _main, "result": update_result, "scores": _update_scores}
    bodies |= {f"rate{number}": functools.partial(_rate, name) for number, name in enumerate(definition.strategies)}
    roots = {name: Function(f"{name}_{number}", game.cell(name)) for number, name in enumerate(bodies)}
    game.functions |= roots  # type: ignore[arg-type]
    for _ in range(MOST_PASSES):
        before, game.done = game.changed.count, set()
        for name, body in bodies.items():
            translate(game, roots[name], functools.partial(_root, body))
        if game.changed.count == before:
            _declare_secrets(game)
        if game.changed.count == before:
            break
    else:
        raise Unsupported("The types of the game's values could not be worked out. Avoid lists that nest ever deeper.")
    for name, function in list(roots.items())[1:]:
        if function.effects & {PAUSES, USES_LUCK}:
            rates = name.startswith("rate")
            raise _must_only_read(definition, [list(definition.strategies)[int(name[4:])]] if rates else SCORING)
    collect_in_long_loops(roots["main"], list(roots.values())[1:])
    program = _program(game, roots)
    try:
        Image(game.layout, game.layout.sample, kinds, len(game.tallied)).rules_words(definition.kinds_of_move)
        program.rules(for_search=False)
    except ValueError as error:
        raise Unsupported(f"In compiled play, {error}") from None
    except (SyntaxError, RecursionError):  # Python's own limits
        raise Unsupported("Its loops or sums are nested too deeply. Move the inner ones into methods.") from None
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


def _program(game: Translation, roots: Mapping[str, Function]) -> Program:
    layout = game.layout
    machines = {for_search: Machine(roots["main"], for_search) for for_search in (False, True)}
    places = {name: layout.reserve() for name in machines[True].lasting}
    layout.variable_roots = [slot for name, slot in places.items() if machines[True].types[name].in_heap]
    functions = [each for each in reached_from(*roots.values()) if PAUSES not in each.effects]
    rates = [each.name for name, each in roots.items() if name.startswith("rate")]
    texts = {}
    for for_search, machine in machines.items():
        parts = [f"TALLIES = {layout.state_size}", *(function_text(each, for_search) for each in functions)]
        parts.append(machine.text({name: places[name] for name in machine.lasting}))
        parts.append(
            CONTRACT.format(
                tracks=int(for_search), update_scores=roots["scores"].name, update_result=roots["result"].name
            )
        )
        parts += [STRATEGY.format(number=number, rate=name) for number, name in enumerate(rates)]
        texts[for_search] = "\n\n".join(part.strip() for part in parts) + "\n"
    offered = [cell.type.item if several else cell.type for (_, several, _), (_, cell) in game.option_types.items()]
    read = {node.attr for _, node in game.definition.flow.nodes if isinstance(node, ast.Attribute) and _is_read(node)}
    waits, mere_counters = waits_in(machines[False], places), game.definition.counters.keys() - read
    return Program(layout, texts, game.tallied, game.sites, waits, [UNKNOWN, *offered], mere_counters)


def _is_read(node: ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)


@functools.lru_cache(maxsize=64)
def _rules_in(text: str) -> dict[str, Rule]:
    digest = hashlib.sha256(text.encode()).hexdigest()
    file = f"<lowered {digest[:12]}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    names = {name: value for module in MODULES for name, value in vars(module).items() if name[0] != "_"}
    names |= {"__name__": "lowered", "math": math, "play_on": outcome.play_on, "draw": piles.draw}
    exec(compile(text, file, "exec"), names)
    made: dict[str, Rule] = {
        name: each for name, each in names.items() if isinstance(each, FunctionType) and each.__globals__ is names
    }
    for each in made.values():
        vars(each)["source_digest"] = digest
    return made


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
            layout.secrets[owner, name] = field_named(name).place, owner is definition.player_class, is_list, slot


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

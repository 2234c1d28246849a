"""A game on the core at the boundary. Its rules are compiled into each kernel, which is what makes it so fast."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from evenhand_kernels.bots.simple import any_move, nothing
from evenhand_kernels.core.contract import NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import copy_into
from evenhand_kernels.core.options import Option, Value, players_in
from evenhand_kernels.core.records import Ints, fields_of
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.senses import Senses
from evenhand_kernels.core.toolkit.actions import FIRST_CARD_KIND
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.core_games.declarations import counters_in
from evenhand_kernels.core_games.senses import senses_of_state
from evenhand_kernels.model.compiled import CompiledRules, EntryPoints

if TYPE_CHECKING:
    from evenhand_kernels.core_games.game import CoreGame


class CompiledCore(CompiledRules):
    is_shared = False

    def __init__(self, game: "CoreGame") -> None:
        self.game, self.is_open = game, game.resample is None and game.seen_as is None
        self.entries = _entry_points(game, self.is_open)

    def rules_for(self, values: Mapping[str, Value]) -> GameRules:
        game, rules = self.game, self.game.rules_class()
        rules.cards, rules.card_names = len(game.cards), tuple(game.cards)
        rules._score_sign = -1 if game.about.low_score_wins else 1
        rules._has_teams = game.about.cooperative or len(game.about.teams) > 0
        for name, each in game.options.items():
            _store(rules, each, values[name])
        if game.prepare:
            with game.files.redirected():
                game.prepare(rules)
        return rules

    def ready(self, rules: GameRules, keeps_knowledge: bool, redeals: bool) -> GameRules:
        copy = self.game.rules_class()
        copy_into(copy, rules)
        copy.card_names = rules.card_names
        return copy

    def counter_places(self) -> dict[str, int]:
        return {each.name: each.place for each in counters_in(self.game.state_class)}

    def tally_places(self, players: int) -> list[int]:
        tallies = (fields_of(self.game.state_class)[name] for name in self.game.tallies)
        return [each.start + seat * each.shape[1] for each in tallies for seat in range(players)]

    def senses(self, values: Mapping[str, Value]) -> Senses:
        game = self.game
        return senses_of_state(game.state_class, players_in(values), max(game.player_counts), game.hidden_fields)


def _store(rules: GameRules, option: Option, value: Value) -> None:
    number = option.choices.index(value) if isinstance(value, str) else value
    if option.place is not None:
        getattr(rules, option.field)[option.place] = number
    elif option.rows:
        rows = np.array(number)
        getattr(rules, option.field)[: len(rows)] = rows
        if hasattr(rules, f"{option.field}_rows"):
            setattr(rules, f"{option.field}_rows", len(rows))
    elif isinstance(number, list):
        getattr(rules, option.field)[: len(number)] = number
    else:
        setattr(rules, option.field, number)


def _entry_points(game: "CoreGame", is_open: bool) -> EntryPoints:
    kind, heuristic = game.kind or nothing, game.heuristic or any_move
    action_in_view = game.action_in_view or _in_plain_sight

    @rule
    def is_of_kind(state: GameState, rules: GameRules, action: int, wanted: int) -> bool:
        return bool(kind(state, rules, action) == wanted)

    @rule
    def strategy(state: GameState, rules: GameRules, listed: Ints, luck: Chance, number: int) -> int:
        action: int = heuristic(state, rules, listed, luck)
        return action

    @rule
    def cards_of(state: GameState, rules: GameRules, action: int, found: Ints) -> int:
        found[0, 0] = kind(state, rules, action) - FIRST_CARD_KIND
        return int(0 <= found[0, 0] < rules.cards)

    @rule
    def parts_of(state: GameState, rules: GameRules, move: int, parts: Ints) -> int:
        parts[0] = action_in_view(state, rules, move)
        return 1

    return EntryPoints(
        state_class=game.state_class,
        setup=game.setup,
        legal=game.legal,
        apply=game.apply,
        update_result=_in_the_state,
        is_in_turn=_always,
        random_action=game.random_action or nothing,
        is_of_kind=is_of_kind,
        strategy=strategy,
        heuristic=heuristic,
        resample=game.resample or _nothing_hidden,
        seen_as=game.seen_as or _in_plain_sight,
        may_be_open=is_open,
        look=game.fill_view or _in_the_state,
        parts_of=parts_of,
        advise=game.heuristic or _no_advice,
        writes_its_view=False,
        kind_of=kind,
        pause_at=_no_pause,
        cards_of=cards_of,
        verb_of=_no_verb,
        dealers_notes=_no_dealer,
    )


@rule
def _in_the_state(state: GameState, rules: GameRules) -> None:
    """The result and the view are always there already."""


@rule
def _always(state: GameState, rules: GameRules) -> bool:
    return True


@rule
def _nothing_hidden(state: GameState, rules: GameRules, seat: int, chance: Chance) -> None:
    pass


@rule
def _in_plain_sight(state: GameState, rules: GameRules, action: int) -> int:
    return action


@rule
def _no_advice(state: GameState, rules: GameRules, listed: Ints, luck: Chance) -> int:
    return NOTHING


@rule
def _no_pause(state: GameState, rules: GameRules, step: int, seat: int) -> None:
    pass


@rule
def _no_verb(state: GameState, rules: GameRules) -> int:
    return NOTHING


@rule
def _no_dealer(state: GameState, rules: GameRules, spare: Ints) -> Ints:
    return spare

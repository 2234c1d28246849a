"""The compiled loop of an experiment.

A playout starts from the set-up and follows the bots' own moves, which is cheap, so no position is ever copied. The
rules and the bots are each called in one place, since each call is compiled anew.
"""

from typing import Any

from evenhand_kernels.bots.simple import make_list_moves, nothing
from evenhand_kernels.core.contract import NOTHING, Actions, GameRules, GameState
from evenhand_kernels.core.memory import clear, is_raised
from evenhand_kernels.core.mistakes import NO_SUCH_SEAT, RulesMistake
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.actions import FIRST_CARD_KIND
from evenhand_kernels.core.toolkit.chance import Chance
from evenhand_kernels.engine.driver import MAX_DECISIONS, Job, already_up_to_date, end_capped, seed_stream
from evenhand_kernels.experiments.bench import ACTION, LUCK, Bench, Playout
from evenhand_kernels.experiments.playouts import (
    OWN_GAME,
    awaits_offer,
    begin_game,
    begin_playout,
    end_playout,
    is_full,
    next_playout,
    note_draws,
)
from evenhand_kernels.experiments.sampling import add_entry, consider_offer, settle, steer
from evenhand_kernels.lowering.runtime import dealer
from evenhand_kernels.model.game import Game
from evenhand_kernels.model.layout import CAP
from evenhand_kernels.model.python_game import PythonGame


def make_driver(game: Game, choose: Rule) -> Rule:
    setup, apply, update_result = game.setup, game.apply, game.update_result or already_up_to_date
    cap, cooperative, list_offer = list(game.ends).index(CAP), game.about.cooperative, _make_list_offer(game)
    is_lowered = isinstance(game, PythonGame)
    notes_of, verb_of = (dealer.notes_of, dealer.verb_of) if is_lowered else (_no_dealer, _no_verb)

    @rule
    def experiment(
        job: Job,
        state: GameState,
        rules: GameRules,
        chance: Chance,
        actions: Actions,
        lucks: Any,
        seatings: Ints,
        memory: Any,
        stop: Ints,
        bench: Bench,
    ) -> None:
        """Go on with the job's games, until the bench is full of trials."""
        notes = notes_of(state, bench.spare_notes)
        while job.played < job.games and not is_full(bench):
            index = job.first_game + job.played
            seated = seatings[index % len(seatings)]
            begin_game(bench, job.seed, index)
            while bench.playing < bench.playout_count:
                playout, is_own = bench.playouts[bench.playing], bench.playing == OWN_GAME
                seed_stream(chance, job.seed, index, 0)
                for seat in range(rules.players):
                    seed_stream(lucks[seat], job.seed, index, seat + 1)
                clear(state)
                begin_playout(bench, playout, notes)
                setup(state, rules, chance)
                while True:
                    note_draws(bench, notes)
                    if is_raised(stop):
                        return
                    seat, made = state.seat, bench.made_count
                    if state.over or made == MAX_DECISIONS:
                        break
                    if seat < 0 or seat >= rules.players:
                        raise RulesMistake(NO_SUCH_SEAT)
                    if made < playout[Playout.scripted]:
                        action, lucks[seat]._position = bench.script[made, ACTION], bench.script[made, LUCK]
                        if made == playout[Playout.scripted] - 1 and playout[Playout.action] != NOTHING:
                            action = playout[Playout.action]
                    else:
                        action = choose(state, rules, actions, lucks[seat], seated[seat], memory)
                        if is_own or awaits_offer(bench, playout, notes, seat):
                            chosen = list_offer(state, rules, actions, bench, action)
                            if is_own:
                                bench.script[made, ACTION], bench.script[made, LUCK] = action, lucks[seat]._position
                                consider_offer(bench, seat, verb_of(state), chosen)
                            else:
                                place = steer(bench, playout)
                                notes[dealer.DONE] += place != NOTHING
                                action = action if place == NOTHING else bench.actions[place]
                    bench.made[made] = action
                    bench.made_count += 1
                    apply(state, rules, action, chance)
                if not state.over:
                    update_result(state, rules)
                    end_capped(state, rules, cap, cooperative)
                end_playout(bench, playout, notes, state, rules)
                next_playout(bench)
            settle(bench, index)
            job.played += 1

    return experiment


def _make_list_offer(game: Game) -> Rule:
    list_moves, kind = make_list_moves(game), game.kind or nothing
    bits = (1 << game.unnamed_bits) - 1 if game.unnamed_bits else -1

    @rule
    def card_by_kind(state: GameState, rules: GameRules, action: int, found: Ints) -> int:
        found[0, 0] = kind(state, rules, action) - FIRST_CARD_KIND
        return int(0 <= found[0, 0] < rules.cards)

    cards_of = dealer.cards_of if isinstance(game, PythonGame) else card_by_kind

    @rule
    def list_offer(state: GameState, rules: GameRules, actions: Actions, bench: Bench, action: int) -> int:
        """Gives the place of this action."""
        list_moves(state, rules, actions)
        bench.move_count, bench.entry_count, chosen = actions._count, 0, NOTHING
        for place in range(actions._count):
            move = bench.actions[place] = actions._moves[place]
            chosen = place if move & bits == action & bits else chosen
            for each in range(cards_of(state, rules, move, bench.cards)):
                add_entry(bench, place, bench.cards[each, 0], bench.cards[each, 1])
        return chosen

    return list_offer


@rule
def _no_dealer(state: GameState, spare: Ints) -> Ints:
    return spare


@rule
def _no_verb(state: GameState) -> int:
    return 0

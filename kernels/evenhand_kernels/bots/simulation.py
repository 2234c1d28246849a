"""One game that the search bot imagines, from a given first move to the end."""

from evenhand_kernels.bots.memory import MAX_DEPTH, SearchMemory
from evenhand_kernels.bots.reward import has_rivals, is_won_on_score, reward, share_of_win
from evenhand_kernels.bots.simple import any_move, make_list_moves, make_random, make_restrict
from evenhand_kernels.bots.tree import descend
from evenhand_kernels.core.contract import MAX_SEATS, NOTHING, GameRules, GameState
from evenhand_kernels.core.memory import copy_into, is_raised
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import Rule, rule
from evenhand_kernels.core.toolkit.chance import mix
from evenhand_kernels.core.toolkit.outcome import end_game_won_by, leaders
from evenhand_kernels.model.compiled import EntryPoints

MAX_STEPS = 20_000
VISITS_TO_BRANCH = 16  # a node seen less often tells less than the heuristic does


def make_simulate(entries: EntryPoints) -> Rule:
    resample, seen_as, apply = entries.resample, entries.seen_as, entries.apply
    list_moves, restrict, at_random = make_list_moves(entries), make_restrict(entries), make_random(entries)
    heuristic, unnamed = entries.heuristic, entries.unnamed_bits

    @rule
    def is_secret(state: GameState, rules: GameRules, listed: Ints, action: int) -> bool:
        """The number that stands for a secret may itself be one of the actions."""
        for other in listed:
            if other != action and seen_as(state, rules, other) == action:
                return True
        return bool(seen_as(state, rules, action) != action)

    @rule
    def simulate(
        real: GameState, rules: GameRules, listed: Ints, action: int, deal: int, memory: SearchMemory
    ) -> float:
        """The searching seat's reward. `deal` decides all the luck, so that two first moves can share it."""
        plan, state, actions, chance, path = memory.plan, memory.state, memory.actions, memory.chance, memory.path
        nodes, searcher = memory.nodes[: plan.tree_size], real.seat
        chance._position = deal
        for seat in range(rules.players):
            memory.lucks[seat]._position = mix(deal, seat)
        copy_into(state, real)
        resample(state, rules, searcher, chance)
        in_tree = plan.uses_tree != 0
        history = depth = steps = 0
        while True:
            if in_tree:
                # The tree ends at a secret choice, so that nobody in it can learn to answer one.
                in_tree = depth < MAX_DEPTH and not is_secret(state, rules, listed, action)
                history = mix(history, action >> unnamed)
            apply(state, rules, action, chance)
            steps += 1
            if state.over or steps == MAX_STEPS or is_raised(memory.stop):
                break
            seat = state.seat
            luck, guided = memory.lucks[seat], steps <= plan.guided_steps
            without = plan.without if seat == searcher else NOTHING
            if not (in_tree or guided or without != NOTHING):
                action = at_random(state, rules, actions, luck)
                continue
            list_moves(state, rules, actions)
            restrict(state, rules, actions, without)
            listed = actions._moves[: actions._count]
            if in_tree and len(listed) > 1:
                action, slot = descend(nodes, mix(history, point_of_view(state, seat)), listed, luck, unnamed)
                path[depth, 0], path[depth, 1] = slot, seat
                depth += 1
                in_tree = nodes[slot].visits >= VISITS_TO_BRANCH
            elif guided and len(listed) > 1:
                action = heuristic(state, rules, listed, luck)
            else:
                action = any_move(state, rules, listed, luck)
        if not state.over:  # as in a capped game, the leaders win, but outlasting a co-operative game is no win
            end_game_won_by(state, rules, 0, leaders(state, rules) if has_rivals(state, rules) else 0)
        for step in range(depth):
            node = nodes[path[step, 0]]
            node.visits += 1
            node.reward += reward(state, rules, path[step, 1], plan.margin_weight)
        plan.last_length, plan.last_won = steps, share_of_win(state, rules, searcher) == 1
        plan.upsets += int(not is_won_on_score(state, rules))
        plan.turns += state.turns - real.turns
        return reward(state, rules, searcher, plan.margin_weight)

    return simulate


@rule
def point_of_view(state: GameState, seat: int) -> int:
    """A seat plays differently for each role and team that it may have."""
    return int((state.role[seat] * MAX_SEATS + state.team[seat]) * MAX_SEATS + seat)

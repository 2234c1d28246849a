"""The rules by which the driver and the bots play any lowered game. They call its machine code by address."""

from evenhand_kernels.core.contract import NOTHING
from evenhand_kernels.core.memory import as_float, call_at, memory_of
from evenhand_kernels.core.mistakes import RulesMistake
from evenhand_kernels.core.records import Ints
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.toolkit.actions import best_action
from evenhand_kernels.core.toolkit.chance import Chance, below
from evenhand_kernels.core.toolkit.sets import has
from evenhand_kernels.core.vectors import unchecked
from evenhand_kernels.lowering.runtime.arithmetic import NEGATIVE_POWER, TOO_LARGE
from evenhand_kernels.lowering.runtime.decisions import PLACE
from evenhand_kernels.lowering.runtime.heap import ENDLESS, FAILED, OVERFULL, TOO_DEEP, load_image
from evenhand_kernels.lowering.runtime.imagining import imagine_afresh, put_aside, remember, run_tracking, take_back
from evenhand_kernels.lowering.runtime.redeal import redeal
from evenhand_kernels.lowering.runtime.slots import NOW, RATINGS, WAITS, LoweredRules, LoweredState

ENTRIES = ("run", "rate", "update_scores", "update_result")  # of the machine code
TRACKING_ENTRIES = ENTRIES[:2]
RUN, RATE, UPDATE_SCORES, UPDATE_RESULT = range(len(ENTRIES))
MOST_WORK = (1 << 31) - 1  # that a column can hold
FAILURES = (FAILED, OVERFULL, TOO_DEEP, TOO_LARGE, NEGATIVE_POWER, ENDLESS)  # that it gives, numbered from 1


@rule
def setup(state: LoweredState, rules: LoweredRules, chance: Chance) -> None:
    load_image(memory_of(state), memory_of(rules))
    state._tracking = rules._keeps_knowledge
    apply(state, rules, 0, chance)
    state._longest_move = 0


@rule
def apply(state: LoweredState, rules: LoweredRules, action: int, chance: Chance) -> None:
    work = rules._work
    if state._tracking:
        if rules._remembers:
            remember(state, rules, action & PLACE, chance)
        failure = run_tracking(state, rules, action & PLACE, chance)
    else:
        failure = call_at(rules._entries[RUN], memory_of(state), memory_of(rules), memory_of(chance), action & PLACE, 0)
    state._longest_move = max(state._longest_move, min(rules._work - work, MOST_WORK))
    _check(state, failure)


@rule
def resample(state: LoweredState, rules: LoweredRules, seat: int, chance: Chance) -> None:
    if rules._hides:
        holds_secrets = state._tracking and rules._remembers and has(state._held, seat)
        is_found = not holds_secrets or imagine_afresh(state, rules, seat, chance)
        redeal(memory_of(state), memory_of(rules), seat, chance)
        _update(state, rules, UPDATE_SCORES)
        if not is_found:
            _give_up(state)


@rule
def pause_at(state: LoweredState, rules: LoweredRules, step: int, seat: int) -> None:
    rules._pause_step, rules._pause_seat = step, seat


@rule
def update_result(state: LoweredState, rules: LoweredRules) -> None:
    _update(state, rules, UPDATE_RESULT)


@rule
def strategy(state: LoweredState, rules: LoweredRules, listed: Ints, luck: Chance, number: int) -> int:
    rate(state, rules, listed, number, False)
    return best_action(state, rules, listed, luck, rating)


@rule
def _advice(state: LoweredState, rules: LoweredRules, listed: Ints, luck: Chance, number: int) -> int:
    """A strategy's move, for another bot. If it reads what the seat cannot see, it is asked again after a redeal."""
    mem, table = memory_of(state), memory_of(rules)
    if rate(state, rules, listed, number, state._tracking != 0):
        put_aside(mem, table, NOW)
        redeal(mem, table, state.seat, luck)
        rate(state, rules, listed, number, False)
        take_back(mem, table, NOW)
    return best_action(state, rules, listed, luck, rating)


@rule
def heuristic(state: LoweredState, rules: LoweredRules, listed: Ints, luck: Chance) -> int:
    if rules._heuristic == NOTHING:
        return int(listed[below(luck, len(listed))])
    return _advice(state, rules, listed, luck, rules._heuristic)


@rule
def advise(state: LoweredState, rules: LoweredRules, listed: Ints, luck: Chance) -> int:
    return NOTHING if rules._adviser == NOTHING else _advice(state, rules, listed, luck, rules._adviser)


@rule
def rate(state: LoweredState, rules: LoweredRules, listed: Ints, strategy: int, is_watched: bool) -> bool:
    """Whether the strategy was seen to read something that the seat cannot see."""
    state._spins = 0
    state._peek_site, entry = 0, rules._tracking_entries[RATE] if is_watched else rules._entries[RATE]
    _check(state, call_at(entry, memory_of(state), memory_of(rules), unchecked(listed), len(listed), strategy))
    return state._peek_site != 0


@rule
def rating(state: LoweredState, rules: LoweredRules, action: int) -> float:
    """As `rate` has left it."""
    return as_float(memory_of(state)[RATINGS + (action & PLACE)])


@rule
def _update(state: LoweredState, rules: LoweredRules, entry: int) -> None:
    _check(state, call_at(rules._entries[entry], memory_of(state), memory_of(rules), memory_of(state), 0, 0))


@rule
def _give_up(state: LoweredState) -> None:
    """An imagined game that cannot be the true one ends at once, and so says nothing of any move."""
    state.over, state.winners, state._resume, state._moves = True, 0, WAITS, 1


@rule
def _check(state: LoweredState, failure: int) -> None:
    """Numba can raise only a message that is written out."""
    if failure == 0:
        return
    if state._is_doubtful:
        _give_up(state)
        return
    if failure == 2:
        raise RulesMistake(OVERFULL)
    if failure == 3:
        raise RulesMistake(TOO_DEEP)
    if failure == 4:
        raise RulesMistake(TOO_LARGE)
    if failure == 5:
        raise RulesMistake(NEGATIVE_POWER)
    if failure == 6:
        raise RulesMistake(ENDLESS)
    raise RulesMistake(FAILED)

"""Triba Vivo on the table."""

from collections.abc import Iterator
from typing import Any

from evenhand_kernels import count_in, has
from evenhand_kernels.core_games.views import in_bag
from evenhand_kernels.engine.scene import counted, seats_in_words
from evenhand_kernels.games.triba_vivo.star import ARMS, Type, owner_of, rondel_at
from evenhand_kernels.zones import EMPTY, Piece, Zone, cards, value

HAS_SECRET_SCORES = False


def zones(state: Any, rules: Any) -> Iterator[Zone]:
    def rondel(arm: int, place: int) -> Piece:
        seat = None if has(state.free_rondels, rondel_at(arm, place)) else int(owner_of(state, rondel_at(arm, place)))
        name = f"rondel {place + 1} of arm {arm + 1}"
        return Piece(EMPTY if seat is None else f"seat {seat + 1}", key=name, place=name, seat=seat)

    types = list(Type)
    points = tuple(Piece(name, (counted(state.points[kind], "point"),)) for kind, name in enumerate(types))
    yield Zone("What a majority scores in this round", None, points, in_order=True)
    yield value("Target", rules.target)
    for arm in range(ARMS):
        lying = tuple(Piece(each, key=f"{each} from arm {arm + 1}") for each in in_bag(state.on_arm[arm], types))
        yield Zone(f"Arm {arm + 1}", None, lying, key=f"on arm {arm + 1}")
    rondels = tuple(rondel(arm, place) for place in range(rules.players) for arm in range(ARMS))
    yield Zone("Picking order", None, rondels, ARMS, in_order=True)
    for seat in range(rules.players):
        hand = in_bag(state.hand[seat], types)
        yield Zone("Hand", seat, tuple(Piece(each, key=f"lays {each}" if seat == state.seat else "") for each in hand))
        yield cards("Taken", in_bag(state.taken[seat], types), seat)


def reasons(before: Any, action: int, after: Any, rules: Any) -> Iterator[str]:
    for kind, name in enumerate(Type) if after.rounds > before.rounds else ():
        taken = [count_in(after.taken[seat], kind) for seat in range(rules.players)]
        best = [seat for seat, count in enumerate(taken) if count == max(taken) > 0]
        opening = f"{name.capitalize()}, worth {after.points[kind]}:"
        gain = rules.share[after.points[kind], len(best)]
        if not best:
            yield f"{opening} nobody took any."
        elif len(best) == 1:
            yield f"{opening} seat {best[0] + 1} took most, {max(taken)}, and scores {gain}."
        else:
            outcome = f"each scores {gain}" if gain else "nobody scores"
            yield f"{opening} {seats_in_words(best).lower()} share the majority, with {max(taken)} each, so {outcome}."

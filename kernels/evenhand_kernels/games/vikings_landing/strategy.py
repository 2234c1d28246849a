"""The heuristic: win the race for boats, land them safely, and sail them to the royals."""

from evenhand_kernels import Chance, Ints, below, best_action, has, highest, lowest, only, rule
from evenhand_kernels.games.vikings_landing.about import Kind
from evenhand_kernels.games.vikings_landing.boats import destinations
from evenhand_kernels.games.vikings_landing.cards import Land, less_than
from evenhand_kernels.games.vikings_landing.choices import landing_places, seller_and_boat
from evenhand_kernels.games.vikings_landing.land import touching
from evenhand_kernels.games.vikings_landing.options import Rules
from evenhand_kernels.games.vikings_landing.squares import (
    NO_SQUARES,
    SQUARES,
    AnySquares,
    Squares,
    both,
    copy_of,
    count_squares,
    either,
    just,
    pick_square,
    some,
    take_first,
    without,
)
from evenhand_kernels.games.vikings_landing.state import State, Step, mover

PREFERENCE = (Kind.buy, Kind.move, Kind.invade, Kind.draw, Kind.scout, Kind.remove, Kind.destroy, Kind.build)
GLANCES = 8  # squares weighed for one choice


@rule
def heuristic(state: State, rules: Rules, actions: Ints, luck: Chance) -> int:
    """Only kinds are ever struck from a list, so for the other decisions `state.moves` is the list."""
    step = state.step
    if step == Step.kind:
        return choose_kind(state, rules, actions)
    if step in (Step.scout_square, Step.invade_square, Step.move_square):
        return choose_square(state, rules, luck)
    if step == Step.move_boat:
        return pick_square(luck, preferring(state.moves, hunters(state, rules)))
    if step == Step.buy_offer:
        return best_action(state, rules, actions, luck, boat_offered)
    if step == Step.invade_boat:
        return int(actions[-1])  # the highest
    if step == Step.buy_payment:
        return cheapest_payment(state)
    return int(actions[below(luck, len(actions))])


@rule
def choose_kind(state: State, rules: Rules, actions: Ints) -> int:
    kinds = 0
    for kind in actions:
        kinds |= only(kind)
    if has(kinds, Kind.move) and some(hunters(state, rules)):
        return Kind.move
    if not some(landing_places(state, rules)):
        kinds &= ~only(Kind.move)  # the rim is known, so sailing round it would go on for ever
    for preferred in PREFERENCE:
        if has(kinds, preferred):
            return preferred
    return Kind.move


@rule
def choose_square(state: State, rules: Rules, luck: Chance) -> int:
    """Go for a capture. Flip as many cards as possible, or as few when they are hazards to an invading boat."""
    squares = preferring(state.moves, capture_squares(state, rules))
    keenness = -1 if state.step == Step.invade_square else 1
    best, most = 0, -SQUARES
    for _ in range(GLANCES):
        square = pick_square(luck, squares)
        flips = count_squares(both(either(just(square), touching(rules, square)), state.showing[Land.face_down]))
        best, most = (square, keenness * flips) if keenness * flips > most else (best, most)
    return best


@rule
def boat_offered(state: State, rules: Rules, offer: int) -> int:
    return seller_and_boat(offer)[1]


@rule
def cheapest_payment(state: State) -> int:
    """The lowest card that settles what is owed, or else the highest."""
    enough = state.moves[0] & ~less_than(state.owed)
    return lowest(enough) if enough != 0 else highest(state.moves[0])


@rule
def capture_squares(state: State, rules: Rules) -> Squares:
    """Where an arriving boat would capture a royal that is face up."""
    found = waiting = copy_of(state.showing[Land.royals])
    while some(waiting):
        royal, waiting = take_first(waiting)
        found = either(found, touching(rules, royal))
    return without(found, state.showing[Land.shores])


@rule
def hunters(state: State, rules: Rules) -> Squares:
    """The seat's boats that can capture with one move."""
    targets, found, waiting = capture_squares(state, rules), NO_SQUARES, copy_of(state.fleet[mover(state)])
    while some(targets) and some(waiting):
        boat, waiting = take_first(waiting)
        if some(both(destinations(state, rules, boat), targets)):
            found = either(found, just(boat))
    return found


@rule
def preferring(squares: AnySquares, better: AnySquares) -> Squares:
    common = both(squares, better)
    return common if some(common) else copy_of(squares)

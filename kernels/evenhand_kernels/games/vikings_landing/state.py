"""All that changes in play."""

from typing import Annotated

from evenhand_kernels import MAX_SEATS, GameState, Ints, Names, counter, hidden, rule
from evenhand_kernels.games.vikings_landing.cards import JOKER, SUITS, TOP_VALUE, Land
from evenhand_kernels.games.vikings_landing.options import MOST_LAND, MOST_RESOURCES
from evenhand_kernels.games.vikings_landing.squares import PARTS, SQUARES, AnySquares, put

# A turn's decisions: the kind of action, and then that action's choices.
Step = Names(
    "kind",
    *("scout_card", "scout_square"),
    *("invade_boat", "invade_square"),
    *("move_boat", "move_square"),
    *("destroy_square", "destroy_might"),
    *("build_card", "build_might", "build_square"),
    *("buy_offer", "buy_payment"),
    *("remove_square", "remove_payment"),
)


class State(GameState):
    step: int
    moves: Annotated[Ints, PARTS]  # of this decision: a set of kinds, cards, offers or squares
    chosen_card: int  # earlier in this turn
    chosen_square: int
    seller: int
    owed: int

    supply: Annotated[Ints, MAX_SEATS, SUITS]  # holdings
    land_discards: Annotated[Ints, SUITS]  # holdings
    resources_left: int
    boats_left: int  # on the grid, in a supply or in the resource deck

    showing: Annotated[Ints, len(Land), PARTS]  # the squares that show each kind of land
    worth_at_most: Annotated[Ints, PARTS, TOP_VALUE + 1]  # by value: squares whose last card shown is so
    boats: Annotated[Ints, PARTS]
    fleet: Annotated[Ints, MAX_SEATS, PARTS]  # each seat's boats

    wrecks: int = counter("boats wrecked by hazards")
    royals_left: int = counter("royals left on the grid")
    start_ties: int = counter("ties for the fewest diplomacy cards at the start")
    resources_held: Annotated[Ints, MAX_SEATS]  # worked out at the end

    boat_at: Annotated[Ints, SQUARES]  # only right where there is a boat
    royals_on_grid: int = hidden()
    land: Annotated[Ints, SQUARES] = hidden()  # the last card to lie on each square
    set_aside: Annotated[Ints, MOST_LAND] = hidden()  # with room for the whole deck, while it is dealt
    resource_deck: Annotated[Ints, MOST_RESOURCES] = hidden()  # from the bottom
    sorting: Annotated[Ints, SUITS * (JOKER + 1)]  # a count of each card, while a pile is sorted


@rule
def mover(state: State) -> int:
    """The seat to move, as an index that the compiler can see is in range."""
    return state.seat & (MAX_SEATS - 1)


@rule
def ask(state: State, step: int, moves: AnySquares) -> None:
    state.step = step
    put(state.moves, moves)


@rule
def ask_among(state: State, step: int, moves: int) -> None:
    """Ask for a member of a small set, of kinds or of cards."""
    ask(state, step, (moves, 0, 0))

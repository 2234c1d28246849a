"""Triba Vivo: lay cards on the arms of a star, bid for picking order, and draft them back for majorities."""

from evenhand_kernels import About
from evenhand_kernels.games.triba_vivo.decisions import kind, legal, random_action
from evenhand_kernels.games.triba_vivo.play import apply, resample, setup
from evenhand_kernels.games.triba_vivo.star import End, Kind, Rules, State, TieBreak, prepare
from evenhand_kernels.games.triba_vivo.strategy import heuristic
from evenhand_kernels.games.triba_vivo.words import describe_action, describe_position

ABOUT = About(
    title="Triba Vivo",
    summary="Players lay cards on the five arms of a star, bid for picking order on each arm, then draft the cards "
    "back to win majorities.",
    credit="Only a summary of the rules is public, so the components are assumed.",
    assumptions=[
        "The game takes 2 to 5 players, and 3 is the usual number.",
        "The deck has 10 cards of each of the four types, and all of it is shuffled for every round.",
        "Each round the four point values are shuffled among the types, unless values_drawn says otherwise.",
        "Each arm has one rondel for each player, and each seat has five pieces, one for each arm.",
        "Seat 1 starts the first round, and the next seat each later one, unless start_player says otherwise.",
        "A piece need not go on the same arm as the card just laid, unless piece_follows_card says so.",
        "A majority counts only the cards taken in this round.",
        "Nobody gains the points of a shared majority, unless majority_tie says otherwise.",
        "If the top score is shared at the target, all seats play on until one leads alone, unless game_tie says "
        "otherwise.",
    ],
    ends=End,
    tie_breaks=TieBreak,
    kinds=Kind,
)

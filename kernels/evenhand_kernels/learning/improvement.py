"""One step of learning, from the notes of some games. It is the same code for every game.

It is an actor-critic method. The critic foretells each seat's reward from its picture of the position, and a move is
made likelier by as much as things then went better than foretold. A bonus for variety keeps other moves in use.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from evenhand_kernels.bots.learned.memory import (
    CHANGES_END,
    CHOSEN,
    GAME,
    LEAD,
    PARTS_END,
    RATINGS_END,
    SEAT,
    UPSET,
    WIN,
    Filled,
    Trace,
)
from evenhand_kernels.bots.learned.weights import BIAS, CRITIC, LIMIT, ONE
from evenhand_kernels.core.contract import MAX_ACTIONS, MAX_SEATS
from evenhand_kernels.core.records import Ints, Record
from evenhand_kernels.core.rule import rule
from evenhand_kernels.core.vectors import (
    WIDTH,
    Rows,
    Vector,
    as_fractions,
    as_whole,
    clipped,
    dot,
    new_rows,
    row,
    set_row,
    where_between,
)

OF_INPUTS, OF_MOVES, OF_RESULT = range(3)  # kinds of trait
ODDS_SHIFT = 3
ODDS = np.array([math.exp(-(each << ODDS_SHIFT) / ONE) for each in range(2048)], np.float32)  # by the gap to the best
TOP, HEAVIEST = LIMIT / ONE, 30.0
MEMORY = 200  # steps, over which sizes are averaged
WARM_UP = 10  # steps
PATIENCE = 0.9  # the λ of TD(λ): how far a move is judged by what really followed, and not by the critic
FLOOR = 0.01  # under a trait's mean square, as a share of the usual one
LEAD_WORTH, WIDEST_LEAD = 0.4, 3.0  # of a usual lead, in wins; and in usual leads
MOST_UPSETS = 0.25  # with more, the score is no guide to the win
LEAST_TRUST = 0.05  # in the score, which is all that there is to go by where every game ends alike


class Traits(NamedTuple):
    """Rows that share a trait are moved together. An input's trait stands for both of each input's rows."""

    kinds: Ints
    means: Any  # of an input's trait, over all positions
    starts: Ints  # of each trait's rows, and lastly their end
    rows: Ints
    amounts: Any


class Pace(Record):
    players: int
    rate: float
    variety: float  # the bonus for it, as a share of a typical surprise
    lead_weight: float  # how much of a reward comes from the score, and not from the win

    # Running measures.
    steps: int
    mean_reward: float
    reward_variance: float
    lead_variance: float
    surprise: float  # the mean square
    input_square: float
    move_square: float
    upsets: float  # the share of games that the best score did not win


class Workings(NamedTuple):
    weights: Rows  # as fractions
    slopes: Rows
    squares: Any  # by trait: the mean square of its slope
    owed: Rows  # two for each seat: the slope of its sums, added up from the last step backwards
    rewards: Any  # by game and seat; then what is still expected
    pushes: Any  # on each move of a decision

    @classmethod
    def of(cls, rows: Rows, traits: Traits, games: int) -> "Workings":
        weights, slopes = new_rows(len(rows), np.float32), new_rows(len(rows), np.float32)
        weights[:] = rows / np.float32(ONE)
        owed, squares = new_rows(2 * MAX_SEATS, np.float32), np.zeros(len(traits.kinds))
        return cls(weights, slopes, squares, owed, np.zeros((games, MAX_SEATS)), np.zeros(MAX_ACTIONS))


@rule
def improve(pace: Pace, filled: Filled, trace: Trace, traits: Traits, workings: Workings, whole: Rows) -> None:
    """Also empties the notes, and leaves the new weights in `whole`."""
    pace.steps += 1
    settle_rewards(pace, trace.results[: filled.games], workings.rewards)
    find_slopes(pace, filled.steps, trace, workings)
    follow_slopes(pace, traits, workings)
    for place in range(BIAS, len(whole)):
        weights = clipped(row(workings.weights, place), -HEAVIEST, HEAVIEST)
        set_row(workings.weights, place, weights)
        set_row(whole, place, as_whole(weights * ONE))
        set_row(workings.slopes, place, weights * 0)
    filled.games = filled.steps = filled.changes = filled.ratings = filled.parts = filled.decisions = 0


@rule
def averaged(mean: float, latest: float, steps: int) -> float:
    return mean + (latest - mean) / min(steps, MEMORY)


@rule
def settle_rewards(pace: Pace, results: Any, rewards: Any) -> None:
    """They are brought to a mean of 0 and a variance of 1, so that one pace suits every game."""
    count, total, squares, leads, upsets = len(results) * pace.players, 0.0, 0.0, 0.0, 0.0
    for game in range(len(results)):
        for seat in range(pace.players):
            leads += results[game, seat, LEAD] * results[game, seat, LEAD]
            upsets += results[game, seat, UPSET]
    pace.lead_variance = averaged(pace.lead_variance, leads / count, pace.steps)
    pace.upsets = averaged(pace.upsets, upsets / count, pace.steps)
    lead_weight = pace.lead_weight * max(1 - pace.upsets / MOST_UPSETS, LEAST_TRUST)
    for game in range(len(results)):
        for seat in range(pace.players):
            result = results[game, seat]
            lead = min(max(result[LEAD] / math.sqrt(pace.lead_variance + 1e-9), -WIDEST_LEAD), WIDEST_LEAD)
            rewards[game, seat] = reward = result[WIN] + lead_weight * (lead * LEAD_WORTH - result[WIN])
            total += reward
    pace.mean_reward = averaged(pace.mean_reward, total / count, pace.steps)
    for game in range(len(results)):
        for seat in range(pace.players):
            rewards[game, seat] -= pace.mean_reward
            squares += rewards[game, seat] * rewards[game, seat]
    pace.reward_variance = averaged(pace.reward_variance, squares / count, pace.steps)
    for game in range(len(results)):
        for seat in range(pace.players):
            rewards[game, seat] /= math.sqrt(pace.reward_variance + 1e-12)


@rule
def find_slopes(pace: Pace, steps: int, trace: Trace, workings: Workings) -> None:
    """A row's slope is that of a seat's sums over the steps for which it was in view: from its coming to its going."""
    weights, slopes, owed, expected = workings.weights, workings.slopes, workings.owed, workings.rewards
    critic = row(weights, CRITIC)
    critics_slope, surprises = critic * 0, 0.0
    for place in range(2 * pace.players):
        set_row(owed, place, critic * 0)
    for number in range(steps - 1, -1, -1):
        step, before = trace.steps[number], trace.steps[max(number - 1, 0)]
        seat, game, is_later = step[SEAT], step[GAME], number > 0
        gate, value = as_fractions(row(trace.sums, 2 * number)), as_fractions(row(trace.sums, 2 * number + 1))
        gate, value = clipped(gate * (1 / ONE), 0, TOP), clipped(value * (1 / ONE), -TOP, TOP)
        picture = gate * value
        foretold = dot(picture, critic)
        surprise = expected[game, seat] - foretold
        expected[game, seat] = foretold + PATIENCE * surprise
        surprises += surprise * surprise
        critics_slope = critics_slope + picture * surprise

        first_move = before[RATINGS_END] * is_later
        push_moves(pace, trace.ratings[first_move : step[RATINGS_END]], step[CHOSEN], surprise, workings.pushes)
        slope = critic * surprise
        for part in range(before[PARTS_END] * is_later, step[PARTS_END]):
            found, push = trace.parts[part, 0], workings.pushes[trace.parts[part, 1] - first_move]
            slope = slope + row(weights, found) * push
            set_row(slopes, found, row(slopes, found) + picture * push)

        of_gate = row(owed, 2 * seat) + where_between(gate, 0, TOP, slope * value)
        of_value = row(owed, 2 * seat + 1) + where_between(value, -TOP, TOP, slope * gate)
        set_row(owed, 2 * seat, of_gate)
        set_row(owed, 2 * seat + 1, of_value)
        for change in trace.changes[before[CHANGES_END] * is_later : step[CHANGES_END]]:
            add_to(slopes, abs(change), of_gate, of_value, 1 if change > 0 else -1)
    set_row(slopes, CRITIC, critics_slope)
    for seat in range(pace.players):
        add_to(slopes, BIAS, row(owed, 2 * seat), row(owed, 2 * seat + 1), 1)
    pace.surprise = averaged(pace.surprise, surprises / max(steps, 1), pace.steps)


@rule
def add_to(rows: Rows, place: int, one: Vector, other: Vector, amount: float) -> None:
    set_row(rows, place, row(rows, place) + one * amount)
    set_row(rows, place + 1, row(rows, place + 1) + other * amount)


@rule
def push_moves(pace: Pace, ratings: Any, chosen: int, surprise: float, pushes: Any) -> None:
    """The slope of each rating."""
    best, total, mean = ratings[0], 0.0, 0.0
    for rating in ratings:
        best = max(best, rating)
    for place in range(len(ratings)):
        pushes[place] = odds = ODDS[min(best - ratings[place] >> ODDS_SHIFT, len(ODDS) - 1)]
        total, mean = total + odds, mean + odds * ratings[place]
    share, bonus = 1 / total, pace.variety * math.sqrt(pace.surprise) / ONE
    for place in range(len(ratings)):
        pushes[place] *= -share * (surprise + bonus * (ratings[place] - mean * share))
    pushes[chosen] += surprise


@rule
def follow_slopes(pace: Pace, traits: Traits, workings: Workings) -> None:
    """Each trait takes a step of about the same length, as in RMSProp; but one that is seldom met takes less.

    An input's trait is taken as its distance from its mean, and the bias makes up for the rest.
    """
    weights, slopes = workings.weights, workings.slopes
    rate = pace.rate * min(pace.steps / WARM_UP, 1)
    biases, other_biases = row(slopes, BIAS), row(slopes, BIAS + 1)
    input_squares = move_squares = inputs = moves = 0.0
    for trait in range(len(traits.kinds)):
        kind, mean, first, end = (
            traits.kinds[trait],
            traits.means[trait],
            traits.starts[trait],
            traits.starts[trait + 1],
        )
        one, other = biases * -mean, other_biases * -mean
        for share in range(first, end):
            one = one + row(slopes, traits.rows[share]) * traits.amounts[share]
            if kind == OF_INPUTS:
                other = other + row(slopes, traits.rows[share] + 1) * traits.amounts[share]
        square = (dot(one, one) + dot(other, other)) / (2 * WIDTH if kind == OF_INPUTS else WIDTH)
        workings.squares[trait] = usual = averaged(workings.squares[trait], square, pace.steps)
        if kind == OF_INPUTS:
            input_squares, inputs = input_squares + usual, inputs + 1
            length = rate / math.sqrt(max(usual, square / 4) + FLOOR * pace.input_square + 1e-20)
            for share in range(first, end):
                add_to(weights, traits.rows[share], one, other, length * traits.amounts[share])
            add_to(weights, BIAS, one, other, -length * mean)
        else:
            move_squares, moves = move_squares + usual * (kind == OF_MOVES), moves + 1
            floor = FLOOR * pace.move_square if kind == OF_MOVES else 0.0
            length = rate / math.sqrt(max(usual, square / 4) + floor + 1e-20)
            for share in range(first, end):
                place = traits.rows[share]
                set_row(weights, place, row(weights, place) + one * (length * traits.amounts[share]))
    pace.input_square, pace.move_square = input_squares / inputs, move_squares / moves

"""How often each verb, card and square comes up in a sample of games."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from evenhand.analysis.cards.records import Estimate
from evenhand.analysis.inside.estimates import ratio
from evenhand.analysis.inside.records import CardInPlay, ChoiceSummary
from evenhand_kernels.facade import Course, Square

WIDEST_BOARD, LEAST_SIDE = 32, 3


def choices_in(courses: Sequence[Course]) -> list[ChoiceSummary]:
    """The commonest first."""
    sums: dict[str, list[list[int]]] = defaultdict(lambda: [[0] * 4 for _ in courses])
    for game, course in enumerate(courses):
        for choice in course.choices:
            own, options = sums[choice.verb][game], len(choice.options)
            own[:] = own[0] + 1, own[1] + options, own[2] + (options == 1), own[3] + choice.is_a_pass
    found = []
    for verb, by_game in sums.items():
        count, options, forced, passed = np.array(by_game).T
        figures = ratio(count), ratio(options, count), ratio(forced, count, is_a_rate=True), passed.sum() / count.sum()
        found.append(ChoiceSummary(verb, *figures))
    return sorted(found, key=lambda each: -each.per_game.value)


def cards_in_play(courses: Sequence[Course]) -> Iterator[CardInPlay]:
    """None in a game where no card is ever chosen from a hand."""
    steps, sums = defaultdict[str, list[int]](list), defaultdict[str, np.ndarray](lambda: np.zeros((4, len(courses))))
    for game, course in enumerate(courses):
        for choice in course.choices:
            for card in choice.cards:
                steps[card].append(choice.step)
                sums[card][:2, game] += choice.step, 1
        for card, is_left in course.held:
            sums[card][2:, game] += is_left, 1
    for card, (total, played, left, held) in sums.items() if steps else ():
        low, middle, high = np.quantile(steps.get(card, [np.nan]), [0.25, 0.5, 0.75], method="inverted_cdf").tolist()
        yield CardInPlay(card, played.mean(), ratio(total, played), (low, middle, high), ratio(left, held, True))


def squares_used(courses: Sequence[Course], verb: str) -> dict[Square, Estimate]:
    """Nothing if its options are no squares. Pairs of numbers are, in a game with a board or if they fill one."""
    choices = [(game, each) for game, course in enumerate(courses) for each in course.choices if each.verb == verb]
    used = Counter((game, square) for game, each in choices if (square := each.options[each.chosen].square))
    if not used:
        return {}
    offered = {option.square for _, each in choices for option in each.options if option.square}
    rows, columns = (max(each) - min(each) + 1 for each in zip(*offered, strict=True))
    fills_one = min(rows, columns) >= LEAST_SIDE and len(offered) == rows * columns
    if max(rows, columns) > WIDEST_BOARD or not (fills_one or courses[0].has_a_board) or len(offered) < 2:
        return {}
    counts = np.bincount([game for game, _ in choices], minlength=len(courses))
    games = range(len(courses))
    return {square: ratio([used[game, square] for game in games], counts, True) for square in sorted(offered)}

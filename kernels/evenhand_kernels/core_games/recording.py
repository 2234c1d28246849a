"""The courses of games on the core, from the driver's log. They have their scores and counters, and kinds of move."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from evenhand_kernels.core.toolkit.actions import FIRST_CARD_KIND
from evenhand_kernels.core.toolkit.sets import members
from evenhand_kernels.engine.course import Choice, Course, Option
from evenhand_kernels.engine.match import Match
from evenhand_kernels.engine.probing import ANY_OTHER_KIND, FIRST_WORD, Logged
from evenhand_kernels.engine.stopping import Stop

ANY_MOVE, MOST_NAMED = "move", 3
UNNAMED = Option()


def courses_of(match: Match, games: Sequence[int], stop: Stop) -> list[Course]:
    logs = [log for _, log in match.compiled.logged(games, stop)]
    verbs = _verbs({each for log in logs for each in np.unique(log[:-1, Logged.kinds]).tolist()}, match)
    return [_course(match, index, log, verbs) for index, log in zip(games, logs, strict=True)]


def _course(match: Match, index: int, log: Any, verbs: dict[int, str]) -> Course:
    """The log's last row is the final state."""
    layout, cards = match.layout, list(match.game.cards)
    words = dict(zip(match.compiled.word_names, log[:, FIRST_WORD:].T, strict=True))
    ended = np.maximum.accumulate(words["rounds" if layout.marks_rounds else "turns"].clip(0, len(log)))
    steps = max(ended[-1], ended[-2] + 1 if len(log) > 1 else 1)
    at_ends = np.searchsorted(ended, np.arange(1, steps + 1)).clip(max=len(log) - 1)
    scores = np.array([words[name][at_ends] for name in layout.by_seat("score")]).T.tolist()
    choices = []
    for decision, (seat, options, chosen, kind, kinds) in enumerate(log[:-1, :FIRST_WORD].tolist()):
        played = [cards[kind - FIRST_CARD_KIND]] if 0 <= kind - FIRST_CARD_KIND < len(cards) else []
        step = int(ended[decision]) + 1
        choices.append(Choice(decision, step, seat, verbs[kinds], [UNNAMED] * options, chosen, cards=played))
    counters = [{name: int(words[name][place]) for name in layout.counters} for place in at_ends]
    return Course(index, [[{"score": each} for each in step] for step in scores], counters, choices)


def _verbs(offers: set[int], match: Match) -> dict[int, str]:
    """The core has no verbs, so kinds of move that are ever offered together stand for one."""
    other, names, groups = 1 << ANY_OTHER_KIND, list(match.game.kinds), list[int]()
    for offer in sorted({each & ~other for each in offers}):
        joined = offer | sum(group for group in groups if group & offer)
        groups = [*(group for group in groups if not group & offer), joined]

    def verb(offer: int) -> str:
        group = next((group for group in groups if group & offer), 0)
        kinds = [names[kind].replace("_", " ") for kind in members(group) if kind < len(names)]
        if len(groups) == 1 or not kinds:
            return ANY_MOVE if len(groups) == 1 else f"any other {ANY_MOVE}"
        has_others = len(kinds) > MOST_NAMED or any(each & group and each & other for each in offers)
        return " / ".join([*kinds[:MOST_NAMED], *["other"] * has_others])

    return {offer: verb(offer) for offer in offers}

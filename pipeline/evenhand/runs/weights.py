"""Where a study's learned bots get their weights.

They learn the baseline from nothing, once: that is the root. Then they learn every variant further from the root, the
baseline too, so that all start alike. In the full course, one that gains from this practises on for longer. Edited
rules are one more variant of the same root.
"""

import logging
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evenhand.runs.courses import StoredTraining, latest_of_lineage
from evenhand.runs.workers import Workers
from evenhand_kernels.facade import (
    PAIRINGS,
    Bot,
    Challenge,
    Learning,
    LineUp,
    Match,
    Training,
    Value,
    Weights,
    assignments,
    carried,
    ensure_checked,
    resembles,
)

LONGEST_ABOUT = 40
MOST_INHERITED_GAIN = 0.05  # of a challenger: beyond this, old habits may be to blame

Roots = Mapping[Bot, Learning | None]  # each bot's root from earlier rules, or None if it has one of its own

log = logging.getLogger("evenhand")


class WeightStore:
    """Nothing is learnt until a match needs it, and nothing that is stored is learnt again."""

    def __init__(self, baseline: Match, data: Path, workers: Workers, inherited: Roots | None = None) -> None:
        """The game, the options and the seed are those of the root. A bot that `inherited` lacks looks for a root."""
        self._baseline, self._data, self._workers = baseline, data, workers
        self._given, self.inherited = inherited or {}, dict[Bot, Learning | None]()
        self._roots: dict[Bot, Learning] = {}
        self._further: dict[tuple[Bot, str, str], Learning] = {}

    def ready(self, match: Match) -> Match:
        """The match, with the weights that its learned bots play with."""
        return _with_weights(match, {bot: self._weights(bot, match) for bot in match.line_up.learned_bots})

    def carried(self, match: Match, learnt_for: Mapping[str, Value]) -> Match:
        """The match, with weights that were learnt for other options. That takes no time, but favours those options."""
        learnt = self.ready(replace(match, options=learnt_for)).weights
        return _with_weights(match, {bot: carried(each, match.game, match.options) for bot, each in learnt.items()})

    def has_learnt(self, match: Match) -> bool:
        """Whether each of its learned bots is shown to play well. A stage goes by the end of its learning."""
        return all(self._learnt(bot.finished, match).has_learnt for bot in match.line_up.learned_bots)

    def challenge(self, match: Match) -> Challenge | None:
        return self._learnt(match.line_up[0], match).challenge if match.line_up.is_finished_learner else None

    def records(self) -> dict[Bot, Learning]:
        """All that each bot which was needed has learnt of the baseline."""
        return {bot: root.followed_by(self._learnt(bot, self._baseline)) for bot, root in self._roots.items()}

    def _weights(self, bot: Bot, match: Match) -> Weights:
        if bot.stage:
            return carried(self._root(bot.finished).stages[bot.stage - 1], match.game, match.options)
        return self._learnt(bot, match).weights

    def _root(self, bot: Bot) -> Learning:
        if bot not in self._roots:
            own = StoredTraining(self._course(bot, self._baseline, None), self._data)
            self._roots[bot] = self._known_root(own) or self._new_root(own)
        return self._roots[bot]

    def _known_root(self, own: StoredTraining) -> Learning | None:
        """The one that the study names, or else one that is stored for these rules, or else for earlier ones."""
        bot = own.course.bot
        self.inherited[bot] = self._given.get(bot)
        root = self.inherited[bot] or own.finished()
        if not root and bot not in self._given:
            root = self.inherited[bot] = self._old(own)
        if root:
            self._workers.forecast.expected -= own.course.work
        return root

    def _new_root(self, own: StoredTraining) -> Learning:
        ensure_checked([own.match])
        title, wait = own.course.game.about.title, ", which can take minutes. Ctrl-C keeps it"
        log.info("The bot is teaching itself %s%s.", title, "" if own.course.bot.short else wait)
        return own.finish(self._workers, title)

    def _old(self, own: StoredTraining) -> Learning | None:
        """The root from before an edit, if the bot plays the new rules well from there."""
        bot, baseline = own.course.bot, self._baseline
        if not (old := latest_of_lineage(own)):
            return None
        course = self._course(bot, baseline, old)
        if not StoredTraining(course, self._data).finished():
            ensure_checked([own.match])
            if not resembles(old.weights, baseline.game, baseline.options):
                return None
            log.info("The bot starts from what it knew of %s before the edit.", baseline.game.about.title)
        learnt = self._finished(course, baseline)
        if learnt.has_learnt and learnt.challenge and learnt.challenge.greatest <= MOST_INHERITED_GAIN:
            return old
        self._workers.forecast.expected += course.work
        return None

    def _learnt(self, bot: Bot, match: Match) -> Learning:
        return self._finished(self._course(bot, match, self._root(bot)), match)

    def _course(self, bot: Bot, match: Match, root: Learning | None) -> Training:
        return Training(match.game, match.options, self._baseline.seed, bot, root)

    def _finished(self, course: Training, match: Match) -> Learning:
        assert course.start
        key = course.bot, Match(match.game, match.options).id, course.start.weights.digest  # quicker than `course.id`
        if key not in self._further:
            stored = StoredTraining(course, self._data)
            if learning := stored.finished():
                self._workers.forecast.expected -= course.work
            else:
                line_up = match.line_up if match.line_up.learns else LineUp([course.bot])
                ensure_checked([replace(match, line_up=line_up, debug=False)])  # learning is always compiled
                learning = stored.finish(self._workers, self._about(match))
            self._further[key] = learning
        return self._further[key]

    def _about(self, match: Match) -> str:
        if PAIRINGS in match.options:
            return "more, with random decks"
        changes = {name: value for name, value in match.options.items() if value != self._baseline.options.get(name)}
        named = textwrap.shorten(", ".join(assignments(changes)), LONGEST_ABOUT, placeholder=" …")
        return f"more, for {named or 'the baseline'}"


def _with_weights(match: Match, weights: Mapping[Bot, Weights]) -> Match:
    return replace(match, weights=weights) if weights else match

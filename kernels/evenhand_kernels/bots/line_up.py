"""Bots and line-ups, and the one place that reads them as typed: `search:sims=200:without=swap,random,random`."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from evenhand_kernels.core.contract import NOTHING
from evenhand_kernels.core.options import Option, loosely
from evenhand_kernels.core.toolkit.actions import card_kind
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.model.description import Description

BOTS = RANDOM, HEURISTIC, LEARNED, SEARCH = "random", "heuristic", "learned", "search"  # the quickest first
DEFAULT_SIMS = 100
SIMS = Option("Games that search imagines for each decision", DEFAULT_SIMS, (1, 1_000_000), field="sims")
STAGES = 3  # of learning, at each of which the weights are kept
EFFORT = Option("Games that each learner may practise", 1, (1, 10**10), field="effort")
STAGE = Option("How far into its learning the bot is", 1, (1, STAGES), field="stage")
SETTINGS = {SEARCH: ("sims", "without"), LEARNED: ("course", "effort", "stage", "without")}
SHORT, FULL = "short", "full"  # courses of learning


class Bot(NamedTuple):
    name: str
    sims: int = 0
    without: str = ""  # the kind of move that it avoids
    effort: int = 0  # 0 leaves it to the size of the game
    stage: int = 0  # 0 is the end of its learning
    short: bool = False  # whether it takes the short course

    def __str__(self) -> str:
        """The same for every way of writing this bot."""
        sims = 0 if self.sims == DEFAULT_SIMS else self.sims
        course = SHORT if self.short else ""
        settings = {"sims": sims, "course": course, "effort": self.effort, "stage": self.stage, "without": self.without}
        return self.name + "".join(f":{name}={value}" for name, value in settings.items() if value)

    @property
    def style(self) -> int:
        """Its place among BOTS. A game's own strategy counts as a heuristic."""
        return BOTS.index(self.name if self.name in BOTS else HEURISTIC)

    @property
    def unrestricted(self) -> "Bot":
        return self._replace(without="")

    @property
    def finished(self) -> "Bot":
        """Playing freely, with all that it learns."""
        return self._replace(without="", stage=0)

    @property
    def skill(self) -> tuple[bool, int]:
        """A key that sorts bots by how much their play is like people's."""
        return not self.without, self.style


class LineUp(tuple[Bot, ...]):
    """One bot for all seats, or a mixed line-up with one a seat."""

    def __new__(cls, bots: Iterable[Bot]) -> Self:
        seated = tuple(bots)
        return super().__new__(cls, seated[:1] if len(set(seated)) == 1 else seated)

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @property
    def is_mixed(self) -> bool:
        return len(self) > 1

    @property
    def searches(self) -> bool:
        return any(bot.name == SEARCH for bot in self)

    @property
    def learns(self) -> bool:
        return any(bot.name == LEARNED for bot in self)

    @property
    def is_finished_learner(self) -> bool:
        """Whether the learned bot has every seat, and plays freely with all that it learnt."""
        return self.learns and self == (self[0].finished,)

    @property
    def learned_bots(self) -> list[Bot]:
        """One for each set of weights that it needs."""
        return list(dict.fromkeys(bot.unrestricted for bot in self if bot.name == LEARNED))

    def bot_at(self, seat: int, game_index: int) -> Bot:
        """The bots move round one seat each game."""
        return self[(seat - game_index) % len(self)]

    @property
    def quick(self) -> "LineUp":
        """With random play in place of each bot that needs compiling."""
        return LineUp(Bot(RANDOM) if bot.name in (SEARCH, LEARNED) else bot for bot in self)

    @property
    def needs_compiling(self) -> bool:
        """Whether it cannot play a designer's own Python as it stands, but only the lowered rules."""
        return self.searches or self.learns

    @property
    def skill(self) -> tuple[bool, int]:
        return not any(bot.without for bot in self), self[0].style


ALL_RANDOM = LineUp([Bot(RANDOM)])
SHORT_COURSE, FULL_COURSE = LineUp([Bot(LEARNED, short=True)]), LineUp([Bot(LEARNED)])


def read_line_up(text: str, game: Description, players: int | None = None) -> LineUp:
    """Without `players`, it may have any number of bots."""
    bots = [_read_bot(each.strip(), game) for each in text.split(",")]
    if players is not None and len(bots) not in (1, players):
        raise InputError(
            f"The line-up '{text}' has {len(bots)} bots, but the game has {players} players. "
            f"Give one bot for all seats or one for each, or set players={len(bots)}. "
            "For several line-ups, repeat --bots."
        )
    return LineUp(bots)


def stored_line_up(text: str) -> LineUp:
    """As a stored run names it, for no game in particular."""
    return LineUp(_bot_named(*each.split(":")) for each in text.split(","))


def kind_name(name: str) -> str:
    """A kind or a card as it is written after `without=`, where `,`, `:` and `=` have other meanings."""
    return loosely(re.sub(r"[,:=]", " ", name))


def kind_avoided(bot: Bot, game: Description) -> int:
    """What the game's `kind` gives for the moves that this bot avoids."""
    if not bot.without:
        return NOTHING
    cards = {kind_name(name): card_kind(card) for card, name in enumerate(game.cards) if game.tells_cards}
    kinds = cards | {kind_name(name): number for number, name in enumerate(game.kinds)}
    if bot.without not in kinds:
        raise InputError(f"{game.about.title} has no kind of action '{bot.without}'. {suggestion(bot.without, kinds)}")
    return kinds[bot.without]


def _read_bot(text: str, game: Description) -> Bot:
    name, *settings = (part.strip() for part in text.split(":"))
    if name == HEURISTIC and game.strategies:
        name = game.quick_bots[-1]
    if name not in (known := [*BOTS, *game.strategies]):
        raise InputError(f"There is no bot '{name}'. {suggestion(name, known)}")
    if name == HEURISTIC and name not in game.quick_bots:
        raise InputError(f"{game.about.title} has no heuristic. Use random, learned or search, or write one.")
    called = {SEARCH: "search", LEARNED: "the learned bot"}.get(name)
    if called and game.unmet_need:
        raise InputError(f"{called.capitalize()} needs {game.unmet_need}")
    bot = _bot_named(name, *settings)
    kind_avoided(bot, game)
    return bot


def _bot_named(name: str, *settings: str) -> Bot:
    given = _read_settings(name, list(settings))
    sims = SIMS.read(given.get("sims", DEFAULT_SIMS)) if name == SEARCH else 0
    effort, stage = (each.read(given[each.name]) if each.name in given else 0 for each in (EFFORT, STAGE))
    assert isinstance(sims, int) and isinstance(effort, int) and isinstance(stage, int)
    if (course := given.get("course", FULL)) not in (SHORT, FULL):
        raise InputError(f"The learned bot has no course '{course}'. {suggestion(course, [SHORT, FULL])}")
    if course == SHORT and stage:
        raise InputError("Only the full course has stages. Leave out course=short, or the stage.")
    without = given.get("without", "")
    return Bot(name, sims, kind_name(without) or without, effort, stage, short=course == SHORT)


def _read_settings(bot: str, settings: list[str]) -> dict[str, str]:
    known = SETTINGS.get(bot, ("without",))
    given: dict[str, str] = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if name not in known:
            raise InputError(f"The {bot} bot has no parameter '{name}'. {suggestion(name, known)}")
        if not value or name in given:
            raise InputError(f"Give the {bot} bot's {name} one value, as in {bot}:{name}=VALUE.")
        given[name] = value
    return given

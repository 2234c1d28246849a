"""Numbers and names as a designer reads them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from math import floor, isfinite, log10
from typing import Protocol

from evenhand.analysis import Finding
from evenhand_kernels.facade import Bot, LineUp

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Measured(Protocol):
    @property
    def bots(self) -> LineUp: ...
    @property
    def games(self) -> int: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def with_article(name: str) -> str:
    return f"{'an' if re.match('(?!uni|us[eu]|eu|one)[aeiou]|hon[eo]|hour|heir', name.lower()) else 'a'} {name}"


def percent(rate: float) -> str:
    """To one decimal, or more where that would pass off a rare thing as never, or a common one as always."""
    if rate <= 0 or rate >= 1:
        return "0%" if rate <= 0 else "100%"
    nearest = round(min(rate, 1 - rate) * 100, 9)
    return f"{rate * 100:.{max(1, -floor(log10(nearest))) if 0 < nearest < 0.05 else 1}f}%"


def points(gap: float) -> str:
    return f"{abs(gap) * 100:.1f} points"


def exact_points(gap: float) -> str:
    """For a figure that was chosen, not measured."""
    return f"{gap * 100:.6g} {'point' if gap == 0.01 else 'points'}"


def number(value: float) -> str:
    if value == round(value) or abs(value) >= 1000:
        text = f"{round(value):,}"
    else:
        text = f"{value:.{1 if abs(value) >= 10 else max(2, 1 - floor(log10(max(abs(value), 1e-6))))}f}"
    return text.replace("-", "−")


def verdict(word: str) -> str:
    return word or "no verdict"


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def signed_points(gap: float) -> str:
    """Without the unit."""
    rounded = round(gap * 100, 1)
    return f"{rounded:+.1f}".replace("-", "−") if rounded else "0.0"


def interval(row: Measured, show: Callable[[float], str] = percent) -> str:
    return span(row.low, row.high, show) if isfinite(row.low) and isfinite(row.high) else ""


def span(low: float, high: float, show: Callable[[float], str] = number) -> str:
    return show(low) if show(low) == show(high) else f"{show(low)} to {show(high)}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 100, joint: str = "and") -> str:
    if len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(text: str) -> str:
    """Only for text that starts with our own words: people's names stay as typed."""
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    return f"“{name}”"


def spelt(name: str) -> str:
    """A name from a game's code, such as `face_down`, as words."""
    return name.replace("_", " ") if name.isidentifier() else name


def term(name: str) -> str:
    """An end reason, tie-break or kind of action."""
    return quoted(spelt(name))


def explained(name: str, meanings: Mapping[str, str]) -> str:
    """The same, with the game's words for it if they add anything."""
    meaning = meanings.get(name, name)
    return term(name) + f" ({meaning})" * (meaning not in (name, spelt(name)))


def who(metric: str, subject: str) -> str:
    """The subject of a win rate, fit to stand before "wins"."""
    match metric.rpartition("_")[2]:
        case "seat":
            return f"seat {subject}"
        case "order":
            return f"the {place(subject)} player" if int(subject) <= len(ORDINALS) else f"player {subject} in turn"
        case "team":
            return f"the {spelt(subject)} team"
        case "deck":
            return f"the {subject}" + " deck" * (not subject.lower().endswith("deck"))
    return f"the {spelt(subject)}" + " role" * subject.endswith("s")


def rate_of(row: Finding, one_side: bool) -> str:
    return "the players' win rate" if one_side else f"the win rate of {who(row.metric, row.subject)}"


def label(metric: str, subject: str) -> str:
    """The subject of a win rate, as short as a chart needs it."""
    kind = metric.rpartition("_")[2]
    return f"seat {subject}" if kind == "seat" else f"plays {place(subject)}" if kind == "order" else spelt(subject)


def place(subject: str) -> str:
    return ORDINALS[int(subject) - 1] if int(subject) <= len(ORDINALS) else f"no. {subject}"


def line_up(bots: LineUp) -> str:
    """As in "random bots", or "1 search bot and 3 random bots"."""
    if not bots.is_mixed:
        return _bot(bots[0], "bots")
    return listed([f"{count} {_bot(bot, 'bot' if count == 1 else 'bots')}" for bot, count in Counter(bots).items()])


def bot_name(bot: Bot) -> str:
    name, colon, settings = str(bot.unrestricted._replace(short=False)).partition(":")
    return "short-course " * bot.short + spelt(name) + colon + settings


def _bot(bot: Bot, noun: str) -> str:
    return f"{bot_name(bot)} {noun}" + (f" without {term(bot.without)}" if bot.without else "")


def at(bots: LineUp, among: Collection[LineUp]) -> str:
    """Which line-up a figure is from, to end a title that has several to choose from."""
    return f" ({line_up(bots)})" if len(among) > 1 else ""


def basis(rows: Iterable[Measured]) -> str:
    """Which bots played, and how many games the rows rest on."""
    games: dict[LineUp, list[int]] = {}
    for row in rows:
        games.setdefault(row.bots, []).append(row.games)
    alike: dict[str, list[LineUp]] = {}
    for bots, counts in games.items():
        amount = f"{span(min(counts), max(counts))} {'game' if max(counts) == 1 else 'games'}"
        alike.setdefault(amount, []).append(bots)
    return "; ".join(f"{_line_ups(names)}, {amount}{' each' * (len(names) > 1)}" for amount, names in alike.items())


def _line_ups(line_ups: Sequence[LineUp]) -> str:
    plain = not any(bots.is_mixed or bots[0].without for bots in line_ups)
    return f"{listed([bot_name(bots[0]) for bots in line_ups])} bots" if plain else " / ".join(map(line_up, line_ups))

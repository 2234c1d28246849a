"""Roles by seat, role against role, and deck against deck."""

from collections.abc import Callable, Iterator, Mapping
from itertools import product

from evenhand.analysis import Finding
from evenhand.analysis.metrics import DECK_MATCHUP, Subject
from evenhand.report import words
from evenhand.report.document import Block, Chart, Sentence
from evenhand.report.drawing.grid import Grid, Square
from evenhand.report.facts import Facts
from evenhand.report.names import slug
from evenhand.report.sections.common import mark

MOST_ROLES = 12  # in a grid; findings.csv has them all
MOST_ROWS = 16  # in one chart, over all its line-ups
DEEPEST_SHADE = 0.15  # from the fair share
SHADING = "Orange is above the fair share and blue below. Under each rate is its 95% interval."
Places = Mapping[str, tuple[str, str]]  # each subject's row and column


def blocks(facts: Facts) -> Iterator[Block]:
    yield from _of_decks(facts)
    yield from _of_roles(facts)


def _of_decks(facts: Facts) -> Iterator[Chart]:
    decks = list(facts.all("win_rate_deck", facts.baseline, facts.lead))[:MOST_ROLES]
    later = "second" if facts.players[facts.baseline] == 2 else "later"
    squares: dict[str, dict[tuple[str, str], Square]] = {}
    shown = {}
    for (number, place), deck, other in product(enumerate(("first", later), 1), decks, decks):
        if row := facts.get(
            DECK_MATCHUP, str(Subject(f"{deck} vs {other}", number=number)), facts.baseline, facts.lead
        ):
            squares.setdefault(f"Going {place}", {})[deck, other] = _square(facts, row)
            shown[f"{deck} going {place} against {other}"] = row
    if shown:
        best = max(shown, key=lambda name: shown[name].estimate)
        yield Chart(
            "deck-match-ups",
            f"The most one-sided match-up is {best}, which wins {words.percent(shown[best].estimate)}",
            f"How often the row's deck wins against the column's {facts.setting(facts.baseline)}. {SHADING}",
            Grid(squares, decks, decks),
            words.basis(shown.values()),
        )


def _of_roles(facts: Facts) -> Iterator[Block]:
    rates = facts.all("win_rate_role", facts.baseline, facts.lead)
    if len(rates) < 2:
        return
    furthest = sorted(rates, key=lambda role: facts.distance(rates[role]))[-MOST_ROLES:]
    roles = [role for role in rates if role in furthest]
    cut = f" These are the {len(roles)} of {len(rates)} roles furthest from fair." * (len(roles) < len(rates))

    seats = range(1, facts.players[facts.baseline] + 1)
    places = {str(Subject(role, number=seat)): (role, f"seat {seat}") for role in roles for seat in seats}
    about = f"Win rate of each role in each seat {facts.setting(facts.baseline)}.{cut}"
    yield from _grids(facts, "win_rate_role_seat", "roles-by-seat", places, about, "{} in {}".format)

    matchups = facts.all("win_rate_matchup", facts.baseline, facts.lead).values()
    if all(row.games == facts.played(facts.baseline, facts.lead) for row in matchups):
        yield Sentence("The same roles meet in every game, so a match-up table would only repeat their win rates.")
        return
    places = {f"{role} vs {other}": (role, other) for role in roles for other in roles}
    about = f"Match-ups {facts.setting(facts.baseline)}: how often the row's role wins if the column's is against it."
    yield from _grids(facts, "win_rate_matchup", "match-ups", places, about + cut, "{} against {}".format)


def _grids(
    facts: Facts, metric: str, name: str, places: Places, about: str, pair: Callable[[str, str], str]
) -> Iterator[Chart]:
    """One chart for all the line-ups, or one for each if they would not fit a page together."""
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*places.values(), strict=True))
    line_ups = facts.baseline_line_ups
    together = len(rows) * len(line_ups) <= MOST_ROWS or len(line_ups) == 1
    for group in [line_ups] if together else [[bots] for bots in line_ups]:
        found = [row for bots in group for row in facts.all(metric, facts.baseline, bots).values()]
        shown = [row for row in found if row.subject in places]
        squares: dict[str, dict[tuple[str, str], Square]] = {}
        for row in shown:
            squares.setdefault(words.line_up(row.bots), {})[places[row.subject]] = _square(facts, row)
        if told := sorted([row for row in shown if row.bots == facts.lead] or shown, key=lambda row: row.estimate):
            told = [row for row in told if row.bots == told[0].bots]
            low, high = (f"{words.percent(r.estimate)} for {pair(*places[r.subject])}" for r in (told[0], told[-1]))
            yield Chart(
                name if together else f"{name}-{slug(str(group[0]))}",
                f"Win rates run from {low} to {high}{words.at(told[0].bots, line_ups)}",
                f"{about} {SHADING}",
                Grid(squares, rows, columns),
                words.basis(shown),
            )


def _square(facts: Facts, row: Finding) -> Square:
    above = (row.estimate - (facts.fair(row.variant, row.bots) or 0)) / DEEPEST_SHADE
    return Square(
        mark(row),
        words.percent(row.estimate),
        f"{row.low * 100:.1f}–{row.high * 100:.1f}".replace("100.0", "100"),
        max(-1, min(above, 1)),
    )

"""Which cards go with winning, and which nobody wants."""

from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.analysis import Finding, frame
from evenhand.report import words
from evenhand.report.document import Block, Chart, Command, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, PlotRow
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.scatter import Scatter, Spot
from evenhand.report.drawing.style import BLUE, GREY, RED, Key
from evenhand.report.facts import Facts
from evenhand.report.names import distinct, slug
from evenhand.report.sections.common import INTERVALS, band, mark
from evenhand_kernels.facade import LineUp, kind_name, shell_words

EACH_END = 8  # cards in the ranking chart
MOST_NAMED = 5
WIDEST_RANKED = 0.2  # interval: a card taken twice, by two winners, must not head the list
UNWANTED = 0.1  # of the middle card's rate
ABOVE, BELOW, NEITHER = Key("wins clearly more", RED, "D"), Key("wins clearly less", BLUE, "s"), Key("others", GREY)
CORRELATION = (
    "These figures show correlation, not cause: a seat that is already winning can afford dear cards, so they look "
    "strong even if they are not. To check a suspect, let a bot do without it. If that bot loses, the card is strong:"
)


@dataclass(frozen=True)
class Tally:
    """One tally in the baseline, with one line-up."""

    name: str
    verb: str  # such as "bought"
    bots: LineUp
    taken: dict[str, Finding]  # by card
    wins: dict[str, Finding]  # the highest first; only of cards taken often enough to rank
    rare: dict[str, Finding]  # the win rates of the others; a card that nobody took has none
    usual: float  # the win rate of any seat
    choice: str  # the verb of the choice that it counts, such as "buy", if it counts one

    @classmethod
    def of(cls, facts: Facts, name: str, bots: LineUp) -> "Tally":
        def by_card(metric: str) -> dict[str, Finding]:
            rows = facts.all(metric, facts.baseline, bots).items()
            return {subject[len(name) + 1 :]: row for subject, row in rows if subject.startswith(f"{name}.")}

        wins = dict(sorted(by_card("win_rate_tally").items(), key=lambda pair: -pair[1].estimate))
        rare = {c: row for c, row in wins.items() if row.high - row.low > WIDEST_RANKED and row.verdict != "unfair"}
        rare = rare if len(rare) < len(wins) else {}
        wins = {card: row for card, row in wins.items() if card not in rare}
        [usual] = facts.all("win_rate_team" if facts.one_side else "fair_share", facts.baseline, bots).values()
        verb, choice = facts.game.tallies[name], words.choice_tallied(facts.game.tallies[name])
        verb = f"chosen for {words.quoted(choice)}" if choice else verb
        return cls(name, verb, bots, by_card("tally_rate"), wins, rare, usual.estimate, choice)

    def having(self, cards: str) -> str:
        """To follow "seats". A tally's words may be a verb, "bought", or a phrase, "cards in play"."""
        if self.choice:
            return f"that chose to {self.choice} {cards}"
        return f"with {cards} among their {self.verb}" if " " in self.verb else f"that {self.verb} {cards}"

    def key(self, card: str) -> Key:
        row = self.wins[card]
        return NEITHER if row.verdict != "unfair" else ABOVE if row.estimate > self.usual else BELOW

    def outliers(self, key: Key) -> list[str]:
        """The furthest first."""
        return [card for card in self.wins if self.key(card) == key][:: 1 if key == ABOVE else -1]

    @property
    def never_chosen(self) -> list[str]:
        """A choice may offer only some of the game's cards, so these need not be unwanted."""
        return [card for card, row in self.taken.items() if self.choice and not row.estimate]

    @property
    def unwanted(self) -> list[str]:
        never = set(self.never_chosen)
        cards = sorted((card for card in self.taken if card not in never), key=lambda card: self.taken[card].estimate)
        if not cards:
            return []
        middle = self.taken[cards[len(cards) // 2]].estimate
        return [card for card in cards if self.taken[card].estimate <= middle * UNWANTED]


def section(facts: Facts, target: str) -> Section:
    blocks: list[Block] = []
    for number, (tally, tallies) in enumerate(_tallies(facts)):
        blocks += [*_outliers(facts, tally), _unwanted(tally)]
        if tally.wins:
            if not number:
                blocks += [Sentence(CORRELATION), Command(_check(facts, tally, target))]
            blocks += [_ranking(facts, tally, tallies), _scatter(facts, tally, tallies)]
        blocks.append(_table(tally, tallies))
    return Section("Cards", blocks)


def headlines(facts: Facts) -> Iterator[Sentence]:
    for tally, _ in _tallies(facts)[:1]:
        for card in tally.outliers(ABOVE)[:1]:
            text = f"{_best(facts, tally, card)}. That is correlation: the section on cards says how to check it."
            yield Sentence(text, words.basis([tally.wins[card]]), "unsure", "Cards")


def _tallies(facts: Facts) -> list[tuple[Tally, list[Tally]]]:
    """Each tally with the line-up to speak of, and with every line-up."""
    names = dict.fromkeys(subject.partition(".")[0] for subject in facts.all("tally_rate", facts.baseline, facts.lead))
    found = [[Tally.of(facts, name, bots) for bots in facts.baseline_line_ups] for name in names]
    found = [each for each in found if any(row.estimate for tally in each for row in tally.taken.values())]
    return [(tallies[facts.baseline_line_ups.index(facts.lead)], tallies) for tallies in found]


def _usual(facts: Facts, tally: Tally) -> str:
    usual = words.percent(tally.usual)
    return f"against {usual} of all games" if facts.one_side else f"where {usual} is fair"


def _best(facts: Facts, tally: Tally, card: str) -> str:
    share = words.percent(tally.wins[card].estimate)
    return f"Seats {tally.having(words.quoted(card))} win {share} of their games, {_usual(facts, tally)}"


def _outliers(facts: Facts, tally: Tally) -> Iterator[Sentence]:
    judged = any(row.verdict for row in tally.wins.values())
    for key, side in ((ABOVE, "more"), (BELOW, "less")):
        if cards := tally.outliers(key):
            named = [f"{words.quoted(card)} ({words.percent(tally.wins[card].estimate)})" for card in cards]
            text = (
                f"Seats win clearly {side} than {words.percent(tally.usual)} of their games with these cards "
                f"{tally.verb}: {words.listed(named, MOST_NAMED)}."
            )
            yield Sentence(text, words.basis(tally.wins[card] for card in cards), "unsure", "Outliers")
    if judged and not tally.outliers(ABOVE) + tally.outliers(BELOW):
        text = (
            f"No card {tally.verb} is shown to shift a seat's win rate by over {words.exact_points(facts.tolerance)}."
        )
        yield Sentence(text, words.basis(tally.taken.values()), tag="Outliers")


def _unwanted(tally: Tally) -> Sentence:
    rare = f"{tally.verb} less than a tenth as often as the middle card"
    named = [f"{words.quoted(card)} ({words.percent(tally.taken[card].estimate)} of seats)" for card in tally.unwanted]
    text = f"Nobody wants these cards, which are {rare}: {words.listed(named, 2 * MOST_NAMED)}."
    if never := [words.quoted(card) for card in tally.never_chosen]:
        untaken = (
            f"These cards are never {tally.verb}, and may never be offered there: {words.listed(never, MOST_NAMED)}."
        )
        text = f"{text} {untaken}" if named else untaken
    elif not named:
        text = f"No card is {rare}."
    return Sentence(text, words.basis(tally.taken.values()), tag="Unwanted")


def _check(facts: Facts, tally: Tally, target: str) -> str:
    card = next(iter(tally.outliers(ABOVE) or tally.wins))
    bot = max(tally.bots, key=lambda bot: bot.skill).unrestricted
    avoiding = bot._replace(without=kind_name(card))
    line_ups = [[bot], [avoiding]] if facts.one_side else [[avoiding, *[bot] * (facts.players[facts.baseline] - 1)]]
    flags = [word for bots in line_ups for word in ("--bots", str(LineUp(bots)))]
    names = dict(zip(tally.wins, distinct(map(slug, tally.wins)), strict=True))
    return f"evenhand report {target} {shell_words(*flags, '--name', f'without-{names[card]}')}"


def _ranking(facts: Facts, lead: Tally, tallies: list[Tally]) -> Chart:
    cards = list(lead.wins)
    groups = {"": cards}
    if len(cards) > 2 * EACH_END + 2:
        groups = {
            f"The highest {EACH_END} of {len(cards)}": cards[:EACH_END],
            f"The lowest {EACH_END}": cards[-EACH_END:],
        }
    rows, shown = [], []
    for heading, group in groups.items():
        rows += [PlotRow(heading)] * bool(heading)
        for card in group:
            held = [tally for tally in tallies if card in tally.wins]
            rows.append(PlotRow(card, {words.line_up(tally.bots): _cell(facts, tally, card) for tally in held}))
            shown += [(tally.wins[card], tally.taken[card]) for tally in held]
    line = "The upright line is the share of all games won." if facts.one_side else band(facts)
    return Chart(
        f"cards-{slug(lead.name)}",
        _best(facts, lead, (lead.outliers(ABOVE) or cards)[0]) + words.at(lead.bots, facts.baseline_line_ups),
        f"The win rate of seats with each card {lead.verb} at least once, {facts.setting(facts.baseline)}, and under "
        f"it the share of seats that had it. {line} {INTERVALS}{_left_out(lead)}",
        Dots([words.line_up(tally.bots) for tally in tallies], rows, "Share of games won", keys=_keys(tallies)),
        words.basis(wins for wins, _ in shown),
        frame(row for pair in shown for row in pair),
    )


def _left_out(tally: Tally) -> str:
    count = len(tally.taken) - len(tally.wins)
    return f" Left out: {words.counted(count, 'card')} too seldom {tally.verb} to rank." if count else ""


def _keys(tallies: list[Tally]) -> list[Key]:
    used = {tally.key(card) for tally in tallies for card in tally.wins}
    return [key for key in (NEITHER, BELOW, ABOVE) if key in used] if used != {NEITHER} else []


def _cell(facts: Facts, tally: Tally, card: str) -> Cell:
    note = f"{words.percent(tally.wins[card].estimate)}\ntaken {words.percent(tally.taken[card].estimate)}"
    reach = 0 if facts.one_side else facts.tolerance
    return Cell([mark(tally.wins[card], tally.key(card))], note, line=tally.usual, band=reach)


def _scatter(facts: Facts, lead: Tally, tallies: list[Tally]) -> Chart:
    favourite = max(lead.wins, key=lambda card: lead.taken[card].estimate)
    spots = {}
    for tally in tallies:
        named = [favourite, *tally.outliers(ABOVE)[:MOST_NAMED], *tally.outliers(BELOW)[:MOST_NAMED]]
        named = named if len(tally.wins) > 2 * MOST_NAMED else list(tally.wins)
        spots[words.line_up(tally.bots)] = [
            Spot(
                tally.taken[card].estimate, mark(row, tally.key(card)), card if card in named else "", card == favourite
            )
            for card, row in tally.wins.items()
        ]
    every = [spot for panel in spots.values() for spot in panel]
    across = Scale.covering(f"Share of seats with the card {lead.verb}", "percent", [0, *(spot.x for spot in every)])
    up = Scale.covering(
        "Their win rate", "percent", [lead.usual, *(end for spot in every for end in (spot.y.low, spot.y.high))]
    )
    share, wins = (words.percent(rows[favourite].estimate) for rows in (lead.taken, lead.wins))
    return Chart(
        f"cards-{slug(lead.name)}-by-popularity",
        f"The card most often {lead.verb} is {words.quoted(favourite)}: by {share} of seats, which win {wins}"
        + words.at(lead.bots, facts.baseline_line_ups),
        "Each dot is a card, with its 95% interval. One high and to the right is both popular and successful; one "
        f"high and to the left may be overlooked, or only within a winner's reach.{_left_out(lead)}",
        Scatter(spots, across, up, _keys(tallies), *(() if facts.one_side else (lead.usual, facts.tolerance))),
        words.basis(row for tally in tallies for row in tally.taken.values()),
        frame(row for tally in tallies for rows in (tally.wins, tally.taken) for row in rows.values()),
    )


def _table(lead: Tally, tallies: list[Tally]) -> Table:
    rows = []
    for card in dict.fromkeys([*lead.wins, *lead.rare, *lead.taken]):
        for tally in tallies:
            row, taken = tally.wins.get(card) or tally.rare.get(card), words.percent(tally.taken[card].estimate)
            wins = [words.percent(row.estimate), words.interval(row), f"{row.games:,}"] if row else ["", "", "0"]
            key = tally.key(card) if card in tally.wins else Key("too rare to rank", GREY)
            rows.append([card, str(tally.bots), taken, *wins, "" if key == NEITHER else key.label])
    header = ["Card", "Bots", "Share of seats", "Their win rate", "95% interval", "Games", "Verdict"]
    return Table(f"Every card, by the win rate of seats with it {lead.verb}", header, rows, folded=True)

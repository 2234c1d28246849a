"""What was played and how: rules, assumptions, method, and the way to do it again."""

import json
from collections.abc import Iterator, Sequence

from evenhand.report import words
from evenhand.report.document import Block, Bullets, Command, Links, Section, Sentence, Table
from evenhand.report.extras import Extras
from evenhand.report.facts import MOST_VARIANTS, Facts
from evenhand.report.sections.bots import in_brief, in_full
from evenhand.study.model import Variant

LONGEST_OPEN_TABLE = 30
MOST_CHANGES = 8


def terms(facts: Facts) -> str:
    """The words that the first findings use."""
    baseline = " The baseline is the game as it stands, and a variant is a change to it." * (len(facts.variants) > 1)
    return f"{in_brief(facts)}{baseline} A point is a percentage point: from 25% to 27% is 2 points."


def rules(facts: Facts, extras: Extras) -> Section:
    about = facts.game.about
    blocks: list[Block] = [Sentence(text) for text in (about.summary, about.credit) if text]
    if about.assumptions:
        blocks.append(Bullets("Assumptions that these results rest on", about.assumptions))
    blocks.append(_options(facts))
    if len(facts.variants) > 1:
        blocks.append(_variants(facts))
    if extras.replays:
        blocks.append(Links("Check that this is your game: replays, move by move", list(extras.replay_links.items())))
    return Section("Rules and assumptions", blocks)


def method(facts: Facts, extras: Extras, files: Sequence[str]) -> Section:
    bots = in_full(facts)
    bots.append("No bot plays as people do. Trust a finding most where bots of different skill agree on it.")
    blocks: list[Block] = [Bullets("The bots", bots), Bullets("The figures", list(_figures(facts))), _games(facts)]
    if extras.command:
        blocks += [Sentence("This command makes the report again, with the same numbers:"), Command(extras.command)]
    blocks.append(Links("Files", [(name, name) for name in files]))
    return Section("Method", blocks)


def _figures(facts: Facts) -> Iterator[str]:
    tolerance = words.exact_points(facts.tolerance)
    yield "A point is a percentage point: from 25% to 27% is 2 points."
    yield "An interval is the range in which the true figure lies, with 95% confidence. More games make it narrower."
    if not facts.one_side:
        yield "A draw is a game that nobody wins, or whose win every side shares."
        yield "A win shared by two sides counts as half a win to each, and so on. The fair share is an even split."
        yield (
            f"A win rate is fair if it is shown to lie within {tolerance} of its fair share, unfair if it is shown "
            "to lie outside, and otherwise undecided. Verdicts allow for how many rates are judged at once, so one "
            "can be undecided even when its own interval is just clear."
        )
    elif facts.study.target_win_rate is not None:
        yield f"A win rate is on target, or fair, if it is shown to lie within {tolerance} of the target."
    if len(facts.variants) > 1:
        yield (
            f"A change matters if it is shown to exceed {tolerance}, or for a mean {facts.tolerance * 100:.6g}% of "
            "the baseline's. It is negligible if it is shown to be smaller. Both allow for how many variants and "
            "line-ups were tried."
        )
    yield "A figure rests only on the games that it applies to, such as those in which some seat held a role."
    has_fresh = any(map(facts.standings.on_fresh_games, facts.standings.to_confirm))
    fresh = ", but for the fresh ones that check a lead" if has_fresh else ""
    yield f"All games come from seed {facts.study.seed}{fresh}."


def _games(facts: Facts) -> Table:
    rows = []
    for bots in facts.played_line_ups:
        games = [count for each in facts.everything.study.variants if (count := facts.played(each.name, bots))]
        rows.append([words.line_up(bots), f"{len(games):,}", words.span(min(games), max(games)), f"{sum(games):,}"])
    return Table("Games played", ["Line-up", "Variants", "Games each", "In all"], rows)


def _options(facts: Facts) -> Table:
    baseline, rows = facts.study.baseline, []
    for name, option in facts.game.options.items():
        value, default = baseline.options[name], option.default_for(baseline.players)
        rows.append([name, _shown(value), "" if value == default else _shown(default), option.help])
    title = "The baseline's options" if len(facts.variants) > 1 else "The options played"
    table = [["Option", "Value", "Changed from", "Meaning"], *rows]
    if not any(row[2] for row in rows):
        table = [[name, value, meaning] for name, value, _, meaning in table]
    return Table(title, table[0], table[1:], folded=len(rows) > LONGEST_OPEN_TABLE)


def _variants(facts: Facts) -> Table:
    baseline, *others = facts.study.variants
    rows = [[each.name, words.listed(_changes(baseline, each), MOST_CHANGES) or "nothing"] for each in others]
    return Table("The variants", ["Variant", "Differs from the baseline in"], rows, folded=len(rows) > MOST_VARIANTS)


def _changes(baseline: Variant, variant: Variant) -> list[str]:
    changed = [f"{name}={_shown(v)}" for name, v in variant.options.items() if baseline.options.get(name) != v]
    return changed + [f"no {card}" for card in baseline.game.cards if card not in variant.game.cards]


def _shown(value: object) -> str:
    """As it is written in a study."""
    return value if isinstance(value, str) else json.dumps(value)

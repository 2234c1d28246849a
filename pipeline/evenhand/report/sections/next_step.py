"""The one thing that is most worth trying after this report: first at a real table, and then with a command."""

from evenhand.analysis.cards.records import FINE, TOO_STRONG, Appraisal
from evenhand.report import words
from evenhand.report.card_faces import changes_in_words
from evenhand.report.document import TRY_NEXT, Sentence
from evenhand.report.extras import Extras
from evenhand.report.facts import Facts
from evenhand.report.sections import cards
from evenhand.study.bots import can_learn
from evenhand_kernels.facade import ALL_RANDOM

MOST_CHANGES = 4


def headlines(facts: Facts, extras: Extras) -> list[Sentence]:
    if not extras.command or facts.study.stored:
        return []
    text, command = _step(facts, extras)
    return [Sentence(text, tag=TRY_NEXT, command=command, is_aside=True)] * bool(text)


def _step(facts: Facts, extras: Extras) -> tuple[str, str]:
    advice = facts.standings.advice if len(facts.ranked) > 1 else []
    if advice and facts.standings.verdicts[advice[0].variant] == "fair":
        return _play_the_variant(facts, advice[0].variant), ""
    if (found := cards.appraisals(facts)) and found[0].outliers:
        return _mend_a_card(facts, found[0], f"evenhand cards {_game(facts, extras)}")
    studio = f"evenhand studio {_game(facts, extras)}"
    if advice:
        return f"{_play_the_variant(facts, advice[0].variant)} To go further, change its numbers in the studio:", studio
    if any(row.verdict == "unfair" for row in facts.everywhere("imbalance") if row.variant == facts.baseline):
        return f"{_even_out(facts)} To find how much it takes, change a number in the studio:", studio
    check, command = _further_check(facts, extras)
    text = "No seat, role or card is shown to need a change. At your next playtests, note the turn order and who wins."
    return f"{text} {check}".strip() if command else "", command


def _play_the_variant(facts: Facts, name: str) -> str:
    old, new = facts.study.baseline, facts.study.variant_named(name)
    changes = {option: value for option, value in new.options.items() if old.options.get(option, value) != value}
    how = f" For that, {changes_in_words(facts.game, old.options, changes, MOST_CHANGES)}." if changes else ""
    return f"Play {facts.name(name)} at a real table, and see whether you like it as much.{how}"


def _mend_a_card(facts: Facts, lead: Appraisal, command: str) -> tuple[str, str]:
    mended = [card.suggestion for card in lead.outliers if card.suggestion and card.suggestion.verdict == FINE]
    if changes := {option: value for each in mended for option, value in each.changes.items()}:
        return f"For your next playtest, {changes_in_words(facts.game, facts.study.baseline.options, changes)}.", ""
    card = lead.outliers[0]
    ways = ("weaker", "dearer") if card.verdict == TOO_STRONG else ("stronger", "cheaper")
    if card.suggestion or not lead.cost_columns:
        return f"For your next playtest, change what {words.quoted(card.card)} does, so that it is {ways[0]}.", ""
    text = f"For your next playtest, make {words.quoted(card.card)} {' or '.join(ways)}."
    return f"{text} To find what each such card should cost, run:", command


def _even_out(facts: Facts) -> str:
    rates = (facts.win_rates(facts.baseline, bots) for bots in facts.strongest_first)
    worst = next(row for rows in rates if rows and (row := facts.worst(rows)).verdict == "unfair")
    is_ahead = worst.estimate > facts.fair_for(worst)
    if facts.one_side:
        return f"For your next playtest, make the game {'harder' if is_ahead else 'easier'}."
    who = words.who(worst.metric, worst.subject)
    return f"For your next playtest, give {who} {'a small handicap' if is_ahead else 'a small bonus'}."


def _further_check(facts: Facts, extras: Extras) -> tuple[str, str]:
    has_learned = any(bots.learns for bots in facts.played_line_ups)
    rates = [row for bots in facts.baseline_line_ups for row in facts.win_rates(facts.baseline, bots)]
    for_good = [row for row in rates if facts.hangs_on_habits(row) or facts.hangs_on_skill(row)]
    if any(row.verdict == "undecided" and row not in for_good for row in rates):
        return (
            "To narrow what is undecided, have the bots play more games:",
            f"{extras.command} --precision {facts.tolerance / 8 or 0.001:g}",
        )
    if facts.line_ups == [ALL_RANDOM]:  # the first finding names a better bot
        return "", ""
    if can_learn(facts.game) and not has_learned:
        return "To see whether this holds for stronger players, use a bot that teaches itself:", (
            f"{extras.command} --bots learned"
        )
    if facts.lead[0].short:
        return "To see whether this holds after the full course of learning, run:", f"{extras.command} --bots learned"
    if not facts.study.playtests:
        return "Then check this against a sheet of those games:", f"{extras.command} --playtests FILE"
    return "", ""


def _game(facts: Facts, extras: Extras) -> str:
    """The designer's own file where that will do, since the folder's copy would not follow their edits."""
    is_as_written = not (facts.game.changes_in(facts.study.baseline.options) or facts.game.deck_flags)
    return extras.game if extras.game and is_as_written else extras.target

"""Where bots of different skill reach different win rates."""

from evenhand.analysis import Finding, disagreements
from evenhand.report import words
from evenhand.report.document import Sentence
from evenhand.report.facts import Facts


def sentences(facts: Facts) -> list[Sentence]:
    """The baseline's widest disagreement if it exceeds the tolerance, else the widest of all."""
    if facts.one_side or len(facts.line_ups) < 2 or facts.line_ups == facts.mixed_line_ups:
        return []
    found = [pair for pair in disagreements(facts.results.findings) if pair[0].metric in facts.balance_metrics]
    found = [pair for pair in found if not all(facts.is_weaker(row.bots) for row in pair)]
    if not found:
        text = "No win rate here is shown to depend on which bots play."
        return [Sentence(text, words.basis(facts.everywhere("imbalance")))]
    found.sort(key=lambda pair: (_size(pair), pair[1].estimate - pair[0].estimate), reverse=True)  # a gain, then a loss
    wide = [pair for pair in found if _size(pair) > facts.tolerance]
    rows = ([pair for pair in wide if pair[0].variant == facts.baseline] or wide or found)[0]
    first, second = (f"{words.percent(row.estimate)} with {words.line_up(row.bots)}" for row in rows)
    who = words.who(rows[0].metric, rows[0].subject)
    text = f"{words.capital(facts.setting(rows[0].variant))}, {who} wins {first}, but {second}"
    if not wide:
        text += f". That is their widest real disagreement, and it is within {words.exact_points(facts.tolerance)}."
        return [Sentence(text, words.basis(rows))]
    text += ", so the result depends on how the game is played."
    if others := len({one.variant for one, _ in wide}) - 1:
        text += f" They also disagree in {words.counted(others, 'other variant')}."
    return [Sentence(text, words.basis(rows), "unsure", "Bots disagree")]


def _size(pair: tuple[Finding, Finding]) -> float:
    return round(abs(pair[1].estimate - pair[0].estimate), 9)


def headlines(facts: Facts) -> list[Sentence]:
    return [sentence for sentence in sentences(facts) if sentence.tag]

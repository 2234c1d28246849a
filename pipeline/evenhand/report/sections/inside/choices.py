"""How often each choice comes up, and how much hangs on it."""

from collections.abc import Iterator

from evenhand.analysis.inside.records import NEGLIGIBLE, ChoiceSummary, Inside, Insides
from evenhand.report import words
from evenhand.report.document import Block, Chart, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow
from evenhand.report.sections.inside.common import baseline_of, basis, keys_of, roughly

COMMON = 0.2  # a part of all the choices that are not forced
MOST_ROWS, MOST_NAMED = 12, 5


def striking(inside: Inside) -> Iterator[Sentence]:
    def made(choices: list[ChoiceSummary]) -> float:
        return sum(each.per_game.value * (1 - each.forced.value) for each in choices)

    if (idle := _idle(inside)) and made(idle) >= COMMON * made(list(inside.choices)):
        yield _never_matters(inside, idle)


def blocks(insides: Insides) -> Iterator[Block]:
    inside = baseline_of(insides)
    if not inside.choices:
        return
    if idle := _idle(inside):
        yield _never_matters(inside, idle)
    for choice in inside.choices:
        for options, how in ((choice.always_right, "nearly always"), (choice.never_right, "never")):
            if options:
                named, verb = words.listed(list(map(words.quoted, options)), MOST_NAMED), words.term(choice.verb)
                text = f"At {verb}, {named} {how} came out best, where the options differed at all."
                yield Sentence(text, basis(inside), "unsure", "Always right" if how != "never" else "Never right")
    if measured := [each for each in inside.choices if each.stakes.is_known][:MOST_ROWS]:
        yield _chart(insides, sorted(measured, key=lambda each: -each.stakes.low))
    yield _table(insides)


def _idle(inside: Inside) -> list[ChoiceSummary]:
    return [each for each in inside.choices if each.stakes.high <= NEGLIGIBLE]


def _never_matters(inside: Inside, idle: list[ChoiceSummary]) -> Sentence:
    verbs = words.listed([words.term(each.verb) for each in idle], MOST_NAMED, "or")
    text = f"What a player chooses at {verbs} does not matter: on average, at most 2 points of its chance hang on it."
    return Sentence(text, basis(inside), "unsure", "Idle choice")


def _chart(insides: Insides, shown: list[ChoiceSummary]) -> Chart:
    inside, keys, rows = baseline_of(insides), keys_of(insides), []
    for choice in shown:
        stakes = {name: c.stakes for name, each in insides.items() for c in each.choices if c.verb == choice.verb}
        marks = [Mark(*each[:3], keys[name]) for name, each in stakes.items() if each.is_known]
        rows.append(PlotRow(words.spelt(choice.verb), {"": Cell(marks, _stakes(choice) * (len(insides) == 1))}))
    title = f"By a cautious count, {shown[0].stakes.value * 100:.0f} points hang on each {words.term(shown[0].verb)}"
    return Chart(
        "stakes",
        title if shown[0].stakes.value else "These games do not show that any one choice changes who wins",
        "The stakes are the mean gap between the best and the worst option's chance of winning, where there is a "
        "choice. Each dot is a cautious figure, which luck cannot raise. The truth lies along its whisker.",
        Dots([""], rows, "Stakes, in points", "gap", [key for key in keys.values() if key.label], from_zero=True),
        basis(inside),
    )


def _table(insides: Insides) -> Table:
    rows = [
        [
            name * (place == 0),
            words.spelt(each.verb),
            words.number(each.per_game.value),
            words.number(each.options.value),
            roughly(each.forced.value),
            roughly(each.passed),
            _stakes(each),
        ]
        for name, inside in insides.items()
        for place, each in enumerate(inside.choices)
    ]
    header, first = ["Variant", "Verb", "Times a game", "Options", "Forced", "Passed", "Stakes"], int(len(insides) == 1)
    note = "A choice is forced if it has one option. Stakes are in points, and are blank where too few could be tried."
    return Table("Every choice", header[first:], [row[first:] for row in rows], note, len(rows) > MOST_ROWS, 1 - first)


def _stakes(choice: ChoiceSummary) -> str:
    value, low, high, _ = choice.stakes
    if not choice.stakes.is_known:
        return ""
    reach = words.span(low, high, lambda gap: f"{gap * 100:.0f}")
    return f"{value * 100:.0f} ({reach})" if value and " " in reach else reach

"""How a game's numbers and piles go, step by step."""

from collections.abc import Iterator, Sequence

from evenhand.analysis.inside.records import ALL, LOSERS, WINNERS, FieldCurve, Inside, Insides
from evenhand.report import words
from evenhand.report.document import Block, Chart, Sentence, Table
from evenhand.report.drawing.bands import Bands
from evenhand.report.drawing.style import BLUE, MUTED, ORANGE, Key, nth_key
from evenhand.report.sections.inside.common import band, baseline_of, basis, keys_of, roughly

MOST_PANELS, MOST_BY_ROLE, MOST_SUPPLIES = 6, 3, 3
KEYS = {WINNERS: Key(WINNERS, BLUE), LOSERS: Key(LOSERS, ORANGE, "s"), ALL: Key("all games", MUTED, "D")}
HOW_TO_READ = "Each line is the mean as each {0} ends, over the games that have that {0}. A pile is given by its size."
SHADING = "Shading covers the middle half. Winners have their own line if they differ by more than luck."


def blocks(insides: Insides) -> Iterator[Block]:
    inside = baseline_of(insides)
    if len(inside.going) < 2:
        return
    if text := " ".join([*_going(inside), *_supplies(inside)]):
        yield Sentence(text, basis(inside))
    if telling := [each for each in inside.curves if each.movement or each.parts_winners][:MOST_PANELS]:
        yield _by_result(inside, telling)
    if by_role := sorted((each for each in inside.curves if each.parts_roles), key=lambda each: -each.parts_roles):
        yield _by_role(inside, by_role[:MOST_BY_ROLE])
    if len(insides) > 1 and telling:
        yield _by_variant(insides, telling)
    if inside.curves:
        yield _table(inside)


def name_of(field: str) -> str:
    return field.replace("_", " ").replace(".", ": ")


def _going(inside: Inside) -> Iterator[str]:
    if (last := inside.going[-1]) < 1:
        sure = sum(share == 1 for share in inside.going)
        yield f"Every game reaches {inside.unit} {sure}, and {roughly(last)} reach {inside.unit} {len(inside.going)}."


def _supplies(inside: Inside) -> Iterator[str]:
    for supply in sorted(inside.supplies, key=lambda each: -each.share)[:MOST_SUPPLIES]:
        yield (
            f"{words.quoted(name_of(supply.name))} runs out in {roughly(supply.share)} of games, "
            f"typically by the end of {inside.unit} {supply.step}."
        )


def _by_result(inside: Inside, shown: Sequence[FieldCurve]) -> Chart:
    panels = {}
    for curve in shown:
        groups = [each for each in (WINNERS, LOSERS) if each in curve.groups and curve.parts_winners] or [ALL]
        panels[name_of(curve.name)] = [band(curve.groups[each], KEYS[each]) for each in groups]
    parting = sorted((each for each in shown if each.parts_winners), key=lambda each: -each.parts_winners)
    title = (
        f"Winners and losers differ most in {_listed(parting[:2])}" if parting else f"How {_listed(shown[:2])} change"
    )
    about = f"{HOW_TO_READ.format(inside.unit)} {SHADING}"
    return Chart("curves", title, about, Bands(panels, words.capital(inside.unit)), basis(inside))


def _by_role(inside: Inside, shown: Sequence[FieldCurve]) -> Chart:
    roles = [name for name in shown[0].groups if name not in KEYS]
    keys = {name: nth_key(words.spelt(name), place) for place, name in enumerate(roles)}
    panels = {name_of(c.name): [band(c.groups[name], keys[name]) for name in roles if name in c.groups] for c in shown}
    title = f"What most sets {words.listed([key.label for key in keys.values()], 3)} apart is {_listed(shown[:2])}"
    plot = Bands(panels, words.capital(inside.unit))
    return Chart("curves-by-role", title, HOW_TO_READ.format(inside.unit), plot, basis(inside))


def _by_variant(insides: Insides, shown: Sequence[FieldCurve]) -> Chart:
    inside, keys = baseline_of(insides), keys_of(insides)
    panels = {
        name_of(curve.name): [
            band(same.groups[ALL], keys[name])
            for name, each in insides.items()
            for same in each.curves
            if same.name == curve.name and each.unit == inside.unit
        ]
        for curve in shown
    }
    title, plot = f"{_listed(shown[:2])} in each variant", Bands(panels, words.capital(inside.unit))
    return Chart("curves-by-variant", title, HOW_TO_READ.format(inside.unit), plot, basis(inside))


def _table(inside: Inside) -> Table:
    steps = max((each.groups[ALL].steps for each in inside.curves), key=len)
    first, middle, last = steps[0], steps[len(steps) // 2], steps[-1]

    def at(curve: FieldCurve, group: str, step: int) -> str:
        spread = curve.groups.get(group)
        return words.number(spread.mean[spread.steps.index(step)]) if spread and step in spread.steps else ""

    columns = [(ALL, first), (ALL, middle), (ALL, last), (WINNERS, middle), (LOSERS, middle)]
    header = [
        f"{words.capital(inside.unit if group == ALL else f'{group}, {inside.unit}')} {n}" for group, n in columns
    ]
    rows = [[name_of(curve.name), *(at(curve, *column) for column in columns)] for curve in inside.curves]
    note = f"These are means. curves.csv has every {inside.unit}, with its usual range."
    return Table("Every number and pile", ["Field", *header], rows, note, folded=True)


def _listed(curves: Sequence[FieldCurve]) -> str:
    return words.listed([words.quoted(name_of(each.name)) for each in curves])

"""When a game is decided."""

from collections.abc import Iterator

from evenhand.analysis.inside.records import SURE, Inside, Insides, Suspense
from evenhand.report import words
from evenhand.report.document import Block, Chart, Sentence
from evenhand.report.drawing.bands import Band, Bands
from evenhand.report.drawing.style import BLUE, GREY, Key
from evenhand.report.sections.inside.common import band, baseline_of, basis, keys_of, roughly

EARLY, FEWEST_STEPS = 0.5, 4  # a part of the median game


def striking(inside: Inside) -> Iterator[Sentence]:
    if (found := inside.suspense) and found.length >= FEWEST_STEPS and found.decided.high <= EARLY * found.length:
        yield Sentence(_explained(inside, found), basis(inside, found.decided.trials), "unsure", "Decided early")


def blocks(insides: Insides) -> Iterator[Block]:
    known = {name: each.suspense for name, each in insides.items() if each.suspense}
    inside, keys = baseline_of(insides), keys_of(insides)
    for name, found in known.items():
        opening = _explained(inside, found) if insides[name] is inside else f"{_decided(insides[name], found)}."
        text = " ".join([opening, *_comebacks(insides[name], found)])
        yield Sentence(
            f"{words.quoted(name)}: {text}" if len(insides) > 1 else text, basis(inside, found.decided.trials)
        )
    if not inside.suspense:
        if len(inside.going) > 1:
            yield Sentence("Too few of these games could be played on from the middle to tell when they are decided.")
        return
    whose = "The chance of the eventual result" if inside.one_side else "The eventual winner's chance"
    steps = list(range(1, len(inside.going) + 1))
    lines = [band(found.chance, keys[name]) for name, found in known.items() if insides[name].unit == inside.unit]
    if len(insides) == 1:
        lines = [band(inside.suspense.chance, Key(whose.lower(), BLUE))]
        lines += [Band(steps, inside.going, inside.going, inside.going, Key("games still going", GREY, "s"))] * (
            inside.going[-1] < 1
        )
    yield Chart(
        "winners-chance",
        _decided(inside, inside.suspense),
        f"{whose} as each {inside.unit} ends, from playing on with other luck. A game that has ended counts as 100%. "
        "Any shading covers the middle half of the games. The line is the mean, which late upsets pull down, "
        "so it can still be below the level line at 80% when a typical game is decided.",
        Bands({"": lines}, words.capital(inside.unit), "percent", SURE),
        basis(inside, inside.suspense.decided.trials),
    )


def _decided(inside: Inside, found: Suspense) -> str:
    step, last = (f"{inside.unit} {words.number(each)}" for each in (found.decided.value, found.length))
    return f"A typical game ends in {last}, and is decided " + (
        "only then" if step == last else f"by the end of {step}"
    )


def _explained(inside: Inside, found: Suspense) -> str:
    whose = "that result's" if inside.one_side else "the winner's"
    return f"{_decided(inside, found)}. A game counts as decided once {whose} chance stays at 80% or more."


def _comebacks(inside: Inside, found: Suspense) -> Iterator[str]:
    if found.comebacks.is_known:
        who = "of the games that are won, the players come" if inside.one_side else "of games, the winner comes"
        yield f"In {roughly(found.comebacks.value)} {who} back from far behind."
    if found.hopeless.is_known:
        steps = f"{found.hopeless.value:.1f} {inside.unit}s"
        yield f"On average, a seat that loses plays on for {steps} with less than a 5% chance."

"""Which variant to prefer: the closest to fair, whether it really beats the baseline, and at what cost."""

import re
from collections import defaultdict
from collections.abc import Iterator

from evenhand.analysis import Difference, Finding
from evenhand.report import words
from evenhand.report.document import Sentence
from evenhand.report.facts import Facts

OUTCOMES = {"fair": "It is fair.", "undecided": "It is not yet shown to be fair.", "unfair": "Even so it is unfair."}
ALIKE = "not shown to differ"
MUCH_LONGER = 0.1  # or shorter, as a share of the baseline's turns


def verdicts(facts: Facts) -> dict[str, str]:
    """Each variant's verdict with the line-up that gives it the worst."""
    rows = [row for row in facts.everywhere("imbalance") if row.bots in facts.judges]
    return {row.variant: verdict for verdict in OUTCOMES for row in rows if row.verdict == verdict}


def sentences(facts: Facts) -> list[Sentence]:
    return [*_at_each_count(facts), _closest(facts)]


def _closest(facts: Facts) -> Sentence:
    """The number of players is seldom a designer's to choose, so where it can, this keeps to the baseline's."""
    judged = verdicts(facts)
    if {row.verdict for row in facts.everywhere("imbalance")} == {"fair"} and not facts.one_side:
        worst = max(facts.everywhere("imbalance"), key=lambda row: row.estimate)
        text = (
            f"All {len(facts.ranked):,} variants are fair. The largest gap in any is {_gap(facts, worst)}, "
            f"in {facts.name(worst.variant)}."
        )
        return Sentence(text, words.basis(facts.everywhere("imbalance")), "good", "Variants")
    players = facts.players[facts.baseline]
    rivals = [row for row in facts.ranked if row.players == players]
    rivals = rivals if len(rivals) > 1 else facts.ranked
    best, second = rivals[:2]
    other = next((row for row in rivals[1:] if row.variant == facts.baseline), second)
    among = f" for {words.counted(players, 'player')}" * (len(rivals) < len(facts.ranked))
    aim, rate = ("the target", "it") if facts.one_side else ("fair", "its worst win rate")
    parts = [
        f"Of {len(rivals):,} variants{among}, {facts.name(best.variant)} comes closest to {aim}: {rate} is "
        f"{words.points(best.estimate)} off{words.at(best.bots, facts.judges)}, "
        f"against {_gap(facts, other)} in {facts.name(other.variant)}."
    ]
    parts += [OUTCOMES[judged[best.variant]]] * (not facts.one_side)
    shifts = [shift for row in rivals if row.variant != facts.baseline for shift in _shifts(facts, row.variant)]
    gains = [shift for shift in shifts if _is_gain(shift, judged)]
    if not gains:
        much = f" by more than {words.exact_points(facts.tolerance)}" * any(shift.high < 0 for shift in shifts)
        parts.insert(0, f"No variant is shown to beat {facts.name(facts.baseline)}{much}.")
    parts += _merits(facts, best.variant, gains)
    alike = judged[second.variant] == judged[best.variant] and second.variant != facts.baseline
    beats = any(gain.variant == best.variant for gain in gains)
    if beats and alike and second.low <= best.high:
        parts.append(f"These games cannot tell {facts.name(best.variant)} from {facts.name(second.variant)}.")
    return Sentence(" ".join(parts), words.basis([best, other]), tag="Best variant" if beats else "Variants")


def _gap(facts: Facts, row: Finding) -> str:
    return words.points(row.estimate) + words.at(row.bots, facts.judges)


def _shifts(facts: Facts, variant: str, against: str = "") -> Iterator[Difference]:
    """The change in the largest gap by line-up: paired if the two were compared, else from their own intervals."""
    against = against or facts.baseline
    for bots in facts.judges:
        new, old = (facts.get("imbalance", "", each, bots) for each in (variant, against))
        paired = (row for row in facts.differences.get((variant, bots), ()) if row.baseline == against)
        if shift := next((row for row in paired if row.metric == "imbalance"), None):
            yield shift
        elif new and old:
            figures = new.estimate - old.estimate, new.low - old.high, new.high - old.low
            verdict = "negligible" if max(map(abs, figures)) <= facts.tolerance else "undecided"
            yield Difference(against, variant, bots, "imbalance", "", *figures, new.games, verdict)


def _is_gain(shift: Difference, judged: dict[str, str]) -> bool:
    """A negligible step counts only if it is the one that makes the game fair."""
    cures = judged[shift.variant] == "fair" and judged[shift.baseline] != "fair"
    return shift.high < 0 and (shift.verdict != "negligible" or cures)


def _merits(facts: Facts, best: str, gains: list[Difference]) -> Iterator[str]:
    """How far the best variant's lead is proven, what it costs, and any variant with a better claim."""
    baseline = facts.name(facts.baseline)
    own = [gain for gain in gains if gain.variant == best]
    if own and len(own) < len(list(_shifts(facts, best))):
        yield f"It is shown to beat {baseline} only with {words.listed([words.line_up(gain.bots) for gain in own])}."
    elif gains and not own and best != facts.baseline:
        yield f"It is not shown to beat {baseline} by more than {words.exact_points(facts.tolerance)}."
    yield from _side_effects(facts, best, "It")
    if gains and not own:
        gain = min(gains, key=lambda row: row.difference)
        yield (
            f"With {words.line_up(gain.bots)}, {facts.name(gain.variant)} is shown to beat {baseline}: "
            f"it cuts the gap by {words.points(gain.difference)}."
        )
        yield from _side_effects(facts, gain.variant, "That variant")


def _side_effects(facts: Facts, variant: str, subject: str) -> Iterator[str]:
    rows = [row for bots in facts.line_ups for row in facts.differences.get((variant, bots), ())]
    rows = [row for row in rows if row.verdict == "matters" and row.baseline == facts.baseline]
    effects = []
    growths = [
        (row.difference / facts.all("mean", row.baseline, row.bots)["turns"].estimate, row.bots)
        for row in rows
        if row.measure == ("mean", "turns")
    ]
    growth, bots = max(growths, key=lambda pair: abs(pair[0]), default=(0, facts.lead))
    if abs(growth) >= MUCH_LONGER:
        way = "longer" if growth > 0 else "shorter"
        effects.append(f"makes games {abs(growth):.0%} {way}{words.at(bots, facts.line_ups)}")
    if ties := max((row for row in rows if row.metric == "tie_rate"), key=lambda r: abs(r.difference), default=None):
        way = "raises" if ties.difference > 0 else "lowers"
        effects.append(f"{way} the tie rate by {words.points(ties.difference)}{words.at(ties.bots, facts.line_ups)}")
    if effects:
        yield f"{subject} {words.listed(effects)}."


def _at_each_count(facts: Facts) -> Iterator[Sentence]:
    """Where the same rules were tried at several player counts: the best such set against the baseline's."""
    sets: dict[str, dict[int, Finding]] = defaultdict(dict)
    for row in facts.ranked:
        sets[_without_players(row.variant)][row.players] = row
    usual_name = _without_players(facts.baseline)
    usual = sets.pop(usual_name, {})
    rivals = [name for name, rows in sets.items() if rows.keys() == usual.keys()]
    if len(usual) < 2 or not rivals:
        return
    best = min(rivals, key=lambda name: max(row.estimate for row in sets[name].values()))
    pairs = [(sets[best][players], usual[players]) for players in sorted(usual)]
    counts: dict[str, list[str]] = defaultdict(list)
    for new, old in pairs:
        counts[_standing(facts, new, old)].append(f"{new.players}")
    everywhere = f"at {'any' if ALIKE in counts else 'every'} player count"
    standings = [
        f"{standing} {everywhere if len(counts) == 1 else f'with {words.listed(players)} players'}"
        for standing, players in counts.items()
    ]
    gaps = [f"{new.estimate * 100:.1f} against {old.estimate * 100:.1f} with {new.players}" for new, old in pairs]
    text = (
        f"Against {words.quoted(usual_name) if usual_name else 'the baseline'}, {words.quoted(best)}"
        f"{f', the best of {len(rivals):,},' * (len(rivals) > 1)} is {words.listed(standings)}. The largest gap in "
        f"points{', where each does worst,' * (len(facts.judges) > 1)} is {words.listed(gaps)} players."
    )
    yield Sentence(text, words.basis(row for pair in pairs for row in pair), tag="By players")


def _without_players(variant: str) -> str:
    return ", ".join(part for part in variant.split(", ") if not re.fullmatch(r"players=\d+", part))


def _standing(facts: Facts, new: Finding, old: Finding) -> str:
    """The worse one's largest gap must be shown to exceed the better one's with every line-up."""
    better, worse = sorted((new, old), key=lambda row: row.estimate)
    shifts = {shift.bots: shift for shift in _shifts(facts, new.variant, old.variant)}

    def is_smaller(row: Finding) -> bool:
        if row.bots != worse.bots:
            return row.high < worse.low
        return shifts[row.bots].high < 0 if better is new else shifts[row.bots].low > 0

    gaps = (facts.get("imbalance", "", better.variant, bots) for bots in facts.judges)
    if not all(is_smaller(row) for row in gaps if row):
        return ALIKE
    return f"{'closer to' if better is new else 'further from'} {'the target' if facts.one_side else 'fair'}"

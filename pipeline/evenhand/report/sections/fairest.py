"""Which variant to prefer: the closest to fair, whether it really beats the baseline, and at what cost."""

import math
from collections import defaultdict
from collections.abc import Iterator

from evenhand.analysis import Difference, Finding
from evenhand.analysis.metrics import RELATIVE_GAP
from evenhand.analysis.standings import without_players
from evenhand.report import words
from evenhand.report.document import Sentence
from evenhand.report.facts import Facts

OUTCOMES = {"fair": "It is fair.", "undecided": "It is not yet shown to be fair.", "unfair": "Even so it is unfair."}
ALIKE = "not shown to differ"
NOTICEABLE = 0.01  # as a share of the baseline's turns


def sentences(facts: Facts) -> list[Sentence]:
    return [*_at_each_count(facts), _closest(facts)]


def size(gap: Finding | Difference) -> str:
    """A gap, or a change in one."""
    amount = abs(gap.estimate if isinstance(gap, Finding) else gap.difference)
    return f"{amount:.1%} of the fair share" if gap.metric.endswith(RELATIVE_GAP) else words.points(amount)


def _closest(facts: Facts) -> Sentence:
    standings, gaps = facts.standings, facts.everywhere("imbalance")
    if {row.verdict for row in gaps} == {"fair"} and not facts.one_side:
        text = (
            f"All {len(facts.ranked):,} variants are fair. The largest gap in any is "
            f"{size(max(gaps, key=lambda row: row.estimate))}."
        )
        return Sentence(text, words.basis(gaps), "good", "Variants")
    rivals, advice = standings.rivals, standings.advice
    best, second = rivals[:2]
    other = next((row for row in rivals[1:] if row.variant == facts.baseline), second)
    across = len({row.players for row in rivals}) > 1
    shown = [standings.relative(row) if across else row for row in (best, other, rivals[-1])]
    among = f"{len(rivals):,} variants" + f" for {words.counted(best.players, 'player')}" * (
        len(rivals) < len(facts.ranked)
    )
    parts = [] if advice else [_unbeaten(facts)]
    unranked = facts.baseline not in standings.verdicts
    if not (advice or best.variant == facts.baseline or (unranked and standings.is_smaller(best, second))):
        parts.append(f"Over {among} the largest gap runs from {size(shown[0])} to {size(shown[2])}")
        parts[-1] += "." if other.variant != facts.baseline else f", and the baseline's is {size(shown[1])}."
        return Sentence(" ".join(parts), words.basis([best, other]), tag="Variants")
    aim, rate = ("the target", "it") if facts.one_side else ("fair", "its worst win rate")
    off = f"off by {size(shown[0])}" if shown[0].metric == RELATIVE_GAP else f"{size(best)} off"
    parts.append(
        f"Of {among}, {facts.name(best.variant)} comes closest to {aim}: {rate} is "
        f"{off}, against {size(shown[1])} in {facts.name(other.variant)}."
    )
    parts += [OUTCOMES[standings.verdicts[best.variant]]] * (not facts.one_side)
    parts += _merits(facts, best.variant)
    alike = standings.verdicts[second.variant] == standings.verdicts[best.variant] and second.variant != facts.baseline
    beats = any(lead.variant == best.variant for lead in advice)
    if beats and alike and not standings.is_smaller(best, second):
        parts.append(f"These games cannot tell {facts.name(best.variant)} from {facts.name(second.variant)}.")
    parts += ["Each variant is judged by the bots with which it does worst."] * (len(facts.judges) > 1)
    return Sentence(" ".join(parts), words.basis([best, other]), tag="Best variant" if beats else "Variants")


def _unbeaten(facts: Facts) -> str:
    standings, baseline = facts.standings, facts.name(facts.baseline)
    if facts.baseline not in standings.verdicts:
        return f"With no verdict on {baseline}, no variant can be set against it."
    if standings.favourites:
        return (
            f"No variant is confirmed to beat {baseline}: {facts.name(standings.favourites[0].variant)} led, but was "
            "not shown to lead again on fresh games. More --games would tell."
        )
    others = [row.variant for row in standings.rivals if row.variant != facts.baseline]
    smaller = [shift for variant in others for shift in standings.shifts(variant, facts.baseline) if shift.high < 0]
    much = f" by more than {words.exact_points(facts.tolerance)}" * any(map(standings.is_gain, smaller))
    drawn = " Some have a smaller gap, but more draws may be all that shrinks it." * (
        not all(map(standings.is_gain, smaller))
    )
    return f"No variant is shown to beat {baseline}{much}.{drawn}"


def _merits(facts: Facts, best: str) -> Iterator[str]:
    """How far the best variant's lead is proven, what it costs, and any variant with a better claim."""
    standings, baseline = facts.standings, facts.name(facts.baseline)
    advice = standings.advice
    own = [lead for lead in advice if lead.variant == best]
    if own and len(own) < len(list(standings.shifts(best, facts.baseline))):
        yield f"It is shown to beat {baseline} only with {words.listed([words.line_up(lead.bots) for lead in own])}."
    elif advice and not own and best != facts.baseline:
        yield f"It is not shown to beat {baseline} by more than {words.exact_points(facts.tolerance)}."
    yield from _confirmation(facts, own)
    yield from _side_effects(facts, best, "It")
    if advice and not own:
        [lead] = advice
        yield (
            f"With {words.line_up(lead.bots)}, {facts.name(lead.variant)} is shown to beat {baseline}: "
            f"it cuts the gap by {size(lead)}."
        )
        yield from _confirmation(facts, advice)
        yield from _side_effects(facts, lead.variant, "That variant")


def _confirmation(facts: Facts, leads: list[Difference]) -> Iterator[str]:
    fresh = filter(None, map(facts.standings.on_fresh_games, leads))
    if cuts := sorted(fresh, key=lambda row: abs(row.difference)):
        yield f"Fresh games confirm it: there the gap is smaller by {'at least ' * (len(cuts) > 1)}{size(cuts[0])}."


def _side_effects(facts: Facts, variant: str, subject: str) -> Iterator[str]:
    """What else it changes: the length, always, and ties and draws if they matter. Each is the largest of any bots."""
    rows = [row for bots in facts.line_ups for row in facts.differences.get((variant, bots), ())]
    rows = [row for row in rows if row.baseline == facts.baseline]
    up_to = "up to " * (len({row.bots for row in rows}) > 1)
    growths = [
        row.difference / (facts.all("mean", row.baseline, row.bots)["turns"].estimate or 1)
        for row in rows
        if row.measure == ("mean", "turns")
    ]
    if not growths:
        return
    growth = max(growths, key=abs)
    effects = [f"makes games {up_to}{abs(growth):.0%} {'longer' if growth > 0 else 'shorter'}"]
    if abs(growth) < NOTICEABLE:
        effects = ["leaves the length of a game as it is"]
    ties, draws = (
        max((row.difference for row in rows if (row.metric, row.verdict) == (metric, "matters")), key=abs, default=0)
        for metric in ("tie_rate", "draw_rate")
    )
    are_ties = 0 < draws / (ties or math.inf) <= 1 and not any(
        row.estimate for row in facts.everywhere("no_winner_rate") if row.variant in (variant, facts.baseline)
    )
    for name, move in (("tie", ties), ("draw", 0 if are_ties else draws)):
        if move:
            effects.append(f"{'raises' if move > 0 else 'lowers'} the {name} rate by {up_to}{words.points(move)}")
    among = f", of which {abs(draws) * 100:.1f} are draws" * (are_ties and draws != ties)
    yield f"{subject} {words.listed(effects)}{among}."


def _at_each_count(facts: Facts) -> Iterator[Sentence]:
    """Where the same rules were tried at several player counts: the best such set against the baseline's."""
    if not facts.standings.rule_sets:
        return
    usual, best, *rest = facts.standings.rule_sets
    pairs = list(zip(best, usual, strict=True))
    counts: dict[str, list[str]] = defaultdict(list)
    for new, old in pairs:
        counts[_standing(facts, new, old)].append(f"{new.players}")
    everywhere = f"at {'any' if ALIKE in counts else 'every'} player count"
    standings = [
        f"{standing} {everywhere if len(counts) == 1 else f'with {words.listed(players)} players'}"
        for standing, players in counts.items()
    ]
    usual_name, name = without_players(facts.baseline), words.quoted(without_players(best[0].variant))
    if rest:
        nearest = f"the nearest of {len(rest) + 1:,} rivals"
        name = f"even {nearest}" if list(counts) == [ALIKE] else f"{name}, {nearest},"
    gaps = [f"{new.estimate * 100:.1f} against {old.estimate * 100:.1f} with {new.players}" for new, old in pairs]
    text = (
        f"Against {words.quoted(usual_name) if usual_name else 'the baseline'}, {name} is {words.listed(standings)}. "
        f"The largest gap in points{', where each does worst,' * (len(facts.judges) > 1)} is {words.listed(gaps)} "
        "players."
    )
    yield Sentence(text, words.basis(row for pair in pairs for row in pair), tag="By players")


def _standing(facts: Facts, new: Finding, old: Finding) -> str:
    shift, aim = facts.standings.proof(new, old), "the target" if facts.one_side else "fair"
    if shift and shift.low > 0:
        return f"further from {aim}"
    return f"closer to {aim}" if shift and facts.standings.holds(shift) else ALIKE

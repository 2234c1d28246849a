"""Cards that are worth more together, how large a combo could have been missed, and runaway chains of effects."""

from collections.abc import Iterator, Mapping, Sequence

from evenhand.analysis.cards.records import Appraisal, RunawayChain, Synergy
from evenhand.report import words
from evenhand.report.document import Links, Sentence
from evenhand.report.sections.card_charts import in_points

MOST_NAMED = 5
RUNAWAY = "A runaway chain"  # the label of its replay


def sentences(lead: Appraisal) -> Iterator[Sentence]:
    yield from runaway(lead.runaway)
    if not (screening := lead.screening):
        yield from map(_asked_about, lead.pairs)
        return
    text = f"These are worth more together than apart: {named(lead.pairs)}. " if lead.pairs else ""
    if screening.screened:
        met = "all" if screening.screened == screening.pairs else f"{screening.screened:,}"
        text += (
            f"Of the {words.counted(screening.pairs, 'pair')} of cards that one seat may hold, {met} were screened. "
        )
        other = "Another" if lead.pairs else "No combo is shown, but one"
        text += f"{other} of up to {screening.missed * 100:.0f} points could have been missed among them."
    if unseen := screening.pairs - screening.screened:
        text += f" {words.capital(words.counted(unseen, 'pair'))} met too seldom to tell anything."
    if text:
        yield Sentence(text.strip(), tone="bad" if lead.pairs else "unsure", tag="Pairs")


def named(pairs: Sequence[Synergy]) -> str:
    found = [f"{' with '.join(map(words.quoted, pair.cards))} ({words.points(pair.gain.value)})" for pair in pairs]
    return words.listed(found, MOST_NAMED)


def runaway(chain: RunawayChain | None) -> Iterator[Sentence]:
    if chain:
        cards = words.listed(list(map(words.quoted, chain.cards)), MOST_NAMED)
        acts = "set each other off" if chain.cards[1:] else "acts again and again"
        text = (
            f"{cards} {acts}, {chain.links} times in one move at the worst. That came about in at least "
            f"{chain.seen_in} of {words.counted(chain.games, 'game')}. Move {chain.move} of the replay shows it."
        )
        yield Sentence(text, words.line_up(chain.match.line_up), "bad", "Runaway")


def replay(links: Mapping[str, str]) -> Iterator[Links]:
    if RUNAWAY in links:
        yield Links("See it happen", [(RUNAWAY, links[RUNAWAY])])


def _asked_about(pair: Synergy) -> Sentence:
    both, gain = " and ".join(map(words.quoted, pair.cards)), pair.gain
    if gain.low > 0 or gain.high < 0:
        text = f"{both} are worth {'more' if gain.low > 0 else 'less'} together than apart: {in_points(gain)}."
    else:
        text = f"{both} are not shown to be worth more together than apart: {in_points(gain)}."
    return Sentence(text, tone="bad" if gain.low > 0 else "plain", tag="Pair")

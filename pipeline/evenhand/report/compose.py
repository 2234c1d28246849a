"""A study's results as a document: the findings that matter most, then a section on each topic."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import pandas as pd

from evenhand.analysis import Results
from evenhand.analysis.cards.frames import cards_frame, pairs_frame, parts_frame
from evenhand.analysis.inside.frames import frames_of
from evenhand.report import words
from evenhand.report.document import Answer, Chart, Document, Section, Sentence, Table
from evenhand.report.extras import Extras
from evenhand.report.facts import Facts
from evenhand.report.names import distinct
from evenhand.report.sections import (
    about,
    balance,
    bots,
    cards,
    challenge,
    changes,
    course,
    decks,
    disagreement,
    draws,
    inside,
    learning,
    length,
    next_step,
    one_side,
    playtests,
    sensitivity,
    settling,
    skill,
    ties,
    tuning,
    unjudged,
    variants,
    versions,
)
from evenhand.tuning import Tuned
from evenhand_kernels.facade import shell_words

MOST_HEADLINES = 6
CARDS_TO_COME = Sentence(
    "The cards are still being tried. Their findings will be added to the page.", tag="To come", is_aside=True
)


def compose(results: Results, extras: Extras) -> Document:
    everything, extras = Facts(results), extras.discreet()
    parts = _parts(everything)
    main, contests = parts[0], [part for part in parts if not part.one_side]
    answer, target = _answer(everything, extras), extras.target or shell_words(everything.game.target)
    on_cards, is_about_cards = cards.section(main, target, extras.replay_links), results.study.is_about_cards
    sections = [
        *([answer.section] if answer else []),
        *[on_cards] * is_about_cards,
        versions.section(main, extras.history),
        *((one_side if part.one_side else balance).section(part) for part in parts),
        settling.section(main),
        *([variants.section(main)] if len(main.variants) > 1 else []),
        *[on_cards] * (not is_about_cards),
        *map(ties.section, contests),
        length.section(everything),
        playtests.section(everything),
        *inside.sections(results.insides, {each.name: each.baseline for each in results.study.variants}),
        course.section(main),
        *map(skill.section, contests),
        learning.section(main),
        about.rules(everything, extras),
        about.method(everything, extras, [*(answer.sheets if answer else ()), *sheets(results), *extras.files]),
    ]
    kept = _finished([section for section in sections if section.blocks], everything.game.about.title)
    first = answered(everything, answer.headlines) if answer else _headlines(everything, main, extras)
    answer = answer and replace(answer, section=kept[0])
    return Document(
        results.study.title, _subtitle(everything), first, kept, answer, about.terms(everything), everything.faces
    )


def sheets(results: Results) -> dict[str, pd.DataFrame]:
    """All the numbers, by the name of their file."""
    compared = {"differences.csv": results.differences_frame} if len(results.study.variants) > 1 else {}
    tables = (
        {"cards.csv": cards_frame, "card-parts.csv": parts_frame, "pairs.csv": pairs_frame} if results.cards else {}
    )
    compared |= {"playtests.csv": results.playtests_frame} if results.playtests else {}
    compared |= frames_of(results.insides)
    return {"findings.csv": results.findings_frame, **compared} | {n: make(results.cards) for n, make in tables.items()}


def charts(results: Results) -> list[Chart]:
    """Every chart of the report, in its order."""
    return compose(results, Extras()).charts


def opening(results: Results, extras: Extras) -> list[Sentence]:
    """The sentences that open the report."""
    everything = Facts(results)
    return _headlines(everything, _parts(everything)[0], extras)


def headlines(results: Results) -> list[str]:
    return list(map(str, opening(results, Extras())))


def answered(facts: Facts, found: Sequence[Sentence]) -> list[Sentence]:
    """What `tune` or `sensitivity` found, with what a reader must know of the bots that found it."""
    return [*learning.failures(facts), *(bots.cautioned(facts, first) for first in found[:1]), *found[1:]]


def comparison(results: Results) -> Table:
    """Each variant against its baseline, as plain text."""
    return changes.table(Facts(results))


def _answer(facts: Facts, extras: Extras) -> Answer | None:
    if isinstance(extras.tuning, Tuned):
        return tuning.answer(extras.tuning, facts)
    return sensitivity.Levers(extras.tuning, facts).answer() if extras.tuning else None


def _parts(facts: Facts) -> list[Facts]:
    """A game that can also be played solo is two games, with different questions. The baseline's comes first."""
    results = facts.everything
    groups = dict.fromkeys(map(facts.has_one_side, facts.variants))
    if len(groups) == 1:
        return [facts]
    parts = []
    for solo in groups:
        kept = tuple(each for each in results.study.variants if facts.has_one_side(each.name) == solo)
        names = [each.name for each in kept]
        findings = [row for row in results.findings if row.variant in names]
        differences = [row for row in results.differences if row.variant in names]
        study = replace(results.study, variants=kept)
        parts.append(Facts(replace(results, study=study, findings=findings, differences=differences)))
    return parts


def _headlines(everything: Facts, facts: Facts, extras: Extras) -> list[Sentence]:
    """The gravest first. The plain facts of length and ties always close the list."""
    if facts.study.is_about_cards and (about_cards := cards.answers(facts)):
        return answered(everything, [*about_cards, *decks.headlines(facts)])
    usual = length.headline(facts)
    if not facts.one_side:
        usual = replace(usual, text=f"{usual.text} {ties.headline(facts)}", tag="Length, ties")
    about_skill = facts.line_ups == facts.mixed_line_ups and not facts.one_side  # then that is what was asked
    capped, drawn = length.capped(everything), draws.headlines(facts)
    if not facts.one_side and (draws.are_ties(facts, facts.lead) or not drawn):
        usual = replace(usual, text=f"{usual.text} {draws.after_ties(facts, facts.lead)}".strip())
    on_learning = [*challenge.headlines(facts), *settling.headlines(facts)]  # these take no other finding's place
    found = chain(
        unjudged.headlines(everything, of_baseline=True),
        skill.headlines(facts) if about_skill else (),
        (one_side if facts.one_side else balance).headlines(facts),
        on_learning,
        drawn,
        unjudged.headlines(everything, of_baseline=False),
        (sentence for sentence in capped if sentence.tone == "bad"),
        cards.headlines(facts),
        disagreement.headlines(facts),
        variants.headlines(facts),
        (sentence for sentence in capped if sentence.tone != "bad"),
        # It takes the place of the bot's habits, so that the first screen does not grow.
        inside.headlines(facts.everything.insides) * (not facts.is_weaker(facts.lead)) or learning.headlines(facts),
        () if facts.one_side or about_skill else skill.headlines(facts),
    )
    first, *rest = [*list(found)[: MOST_HEADLINES - 1 + len(on_learning)], usual]
    command = extras.command or f"evenhand report {shell_words(facts.game.target)}"
    changed = versions.headlines(facts, extras.history)
    return [
        *changed,
        *learning.failures(everything),
        bots.cautioned(facts, first, command),
        *rest,
        *playtests.headlines(everything),
        *([CARDS_TO_COME] if extras.awaits_cards else next_step.headlines(facts, extras)),
    ]


def _subtitle(facts: Facts) -> str:
    games = sum(row.games for row in facts.everything.findings if (row.metric, row.subject) == ("mean", "turns"))
    parts = [facts.game.about.title] * (facts.game.about.title not in facts.study.title)
    parts += [words.counted(len(facts.variants), "variant")] * (len(facts.variants) > 1)
    return " · ".join([*parts, f"{words.counted(games, 'game')} played by bots"])


def _finished(sections: list[Section], game: str) -> list[Section]:
    """Two of a game's own names can give one file name."""
    names = iter(distinct(block.name for each in sections for block in each.blocks if isinstance(block, Chart)))

    def finish(chart: Chart) -> Chart:
        return replace(chart, name=next(names), game=game)

    return [Section(each.title, [finish(b) if isinstance(b, Chart) else b for b in each.blocks]) for each in sections]

"""A study's results as a document: the findings that matter most, then a section on each topic."""

from dataclasses import replace
from itertools import chain

import pandas as pd

from evenhand.analysis import Results
from evenhand.report import words
from evenhand.report.document import Answer, Chart, Document, Section, Sentence, Table
from evenhand.report.extras import Extras
from evenhand.report.facts import Facts
from evenhand.report.names import distinct
from evenhand.report.sections import (
    about,
    balance,
    cards,
    changes,
    course,
    disagreement,
    draws,
    length,
    one_side,
    sensitivity,
    skill,
    ties,
    tuning,
    unjudged,
    variants,
)
from evenhand.tuning import Tuned
from evenhand_kernels.facade import ALL_RANDOM, shell_words

MOST_HEADLINES = 6


def compose(results: Results, extras: Extras) -> Document:
    everything = Facts(results)
    parts = _parts(everything)
    main, contests = parts[0], [part for part in parts if not part.one_side]
    answer = _answer(everything, extras)
    sections = [
        *([answer.section] if answer else []),
        *((one_side if part.one_side else balance).section(part) for part in parts),
        *([variants.section(main)] if len(main.variants) > 1 else []),
        cards.section(main, _target(everything, extras)),
        *map(ties.section, contests),
        length.section(everything),
        course.section(main),
        *map(skill.section, contests),
        about.rules(everything, extras),
        about.method(everything, extras, [*(answer.sheets if answer else ()), *sheets(results), *extras.files]),
    ]
    kept = _finished([section for section in sections if section.blocks], everything.game.about.title)
    opening = answer.headlines if answer else _headlines(everything, main)
    return Document(
        results.study.title, _subtitle(everything), opening, kept, answer and replace(answer, section=kept[0])
    )


def sheets(results: Results) -> dict[str, pd.DataFrame]:
    """All the numbers, by the name of their file."""
    compared = {"differences.csv": results.differences_frame} if len(results.study.variants) > 1 else {}
    return {"findings.csv": results.findings_frame, **compared}


def charts(results: Results) -> list[Chart]:
    """Every chart of the report, in its order."""
    return compose(results, Extras()).charts


def headlines(results: Results) -> list[str]:
    """The sentences that open the report."""
    everything = Facts(results)
    return [str(sentence) for sentence in _headlines(everything, _parts(everything)[0])]


def comparison(results: Results) -> Table:
    """Each variant against its baseline, as plain text."""
    return changes.table(Facts(results))


def _answer(facts: Facts, extras: Extras) -> Answer | None:
    if isinstance(extras.tuning, Tuned):
        return tuning.answer(extras.tuning, facts)
    return sensitivity.Levers(extras.tuning, facts).answer() if extras.tuning else None


def _target(facts: Facts, extras: Extras) -> str:
    """The study, as a command would name it to seat a mixed line-up, which fits only one number of players."""
    target = extras.target or shell_words(facts.game.target)
    return target + f" --vary players={facts.players[facts.baseline]}" * (facts.players_vary and not facts.one_side)


def _parts(facts: Facts) -> list[Facts]:
    """A game that can also be played solo is two games, with different questions. The baseline's comes first."""
    results = facts.results
    groups = dict.fromkeys(map(facts.has_one_side, facts.variants))
    if len(groups) == 1:
        return [facts]
    parts = []
    for solo in groups:
        kept = tuple(each for each in results.study.variants if facts.has_one_side(each.name) == solo)
        names = [each.name for each in kept]
        findings = [row for row in results.findings if row.variant in names]
        differences = [row for row in results.differences if row.variant in names]
        parts.append(Facts(Results(replace(results.study, variants=kept), findings, differences)))
    return parts


def _headlines(everything: Facts, facts: Facts) -> list[Sentence]:
    """The gravest first. The plain facts of length and ties always close the list."""
    usual = length.headline(facts)
    if not facts.one_side:
        usual = replace(usual, text=f"{usual.text} {ties.headline(facts)}", tag="Length, ties")
    about_skill = facts.line_ups == facts.mixed_line_ups and not facts.one_side  # then that is what was asked
    capped, drawn = length.capped(everything), draws.headlines(facts)
    for rare in (sentence for sentence in drawn if sentence.tone == "plain"):
        usual = replace(usual, text=f"{usual.text} {rare.text}")
    found = chain(
        unjudged.headlines(everything, of_baseline=True),
        skill.headlines(facts) if about_skill else (),
        (one_side if facts.one_side else balance).headlines(facts),
        (sentence for sentence in drawn if sentence.tone != "plain"),
        unjudged.headlines(everything, of_baseline=False),
        (sentence for sentence in capped if sentence.tone == "bad"),
        cards.headlines(facts),
        disagreement.headlines(facts),
        variants.headlines(facts),
        (sentence for sentence in capped if sentence.tone != "bad"),
        () if facts.one_side or about_skill else skill.headlines(facts),
    )
    first, *rest = [*list(found)[: MOST_HEADLINES - 1], usual]
    if facts.line_ups == [ALL_RANDOM]:
        better = (facts.game.quick_bots[1:] or ["search"])[0]
        caution = f"That rests on random bots alone, and better play may change it: try --bots {better}."
        first = replace(first, text=f"{first.text} {caution}")
    return [first, *rest]


def _subtitle(facts: Facts) -> str:
    games = sum(facts.played(variant, bots) for variant in facts.variants for bots in facts.all_line_ups)
    parts = [facts.game.about.title] * (facts.game.about.title not in facts.study.title)
    parts += [words.counted(len(facts.variants), "variant")] * (len(facts.variants) > 1)
    return " · ".join([*parts, f"{words.counted(games, 'game')} played by bots"])


def _finished(sections: list[Section], game: str) -> list[Section]:
    """Charts travel alone, so each names its game. And two of a game's own names can give one file name."""
    names = iter(distinct(block.name for each in sections for block in each.blocks if isinstance(block, Chart)))

    def finish(chart: Chart) -> Chart:
        return replace(chart, name=next(names), basis=" · ".join(filter(None, [game, chart.basis])))

    return [Section(each.title, [finish(b) if isinstance(b, Chart) else b for b in each.blocks]) for each in sections]

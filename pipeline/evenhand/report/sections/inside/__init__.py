"""What happens inside a game. The report and the studio both show this, for variants by their names."""

from collections.abc import Iterator

from evenhand.analysis.inside.frames import figures_frame
from evenhand.analysis.inside.records import Insides
from evenhand.report.document import Block, Section, Sentence
from evenhand.report.sections.inside import choices, curves, moved, pieces, suspense


def sections(insides: Insides) -> list[Section]:
    if not insides:
        return []
    return [
        Section("Round by round", [*suspense.blocks(insides), *curves.blocks(insides), *_changes(insides)]),
        Section("Choices", [*choices.blocks(insides), *pieces.boards(insides), *pieces.cards(insides)]),
    ]


def headlines(insides: Insides) -> list[Sentence]:
    """One at most, and only if it is striking."""
    baseline = list(insides.values())[:1]
    return [sentence for each in baseline for sentence in (*suspense.striking(each), *choices.striking(each))][:1]


def _changes(insides: Insides) -> Iterator[Block]:
    (baseline, before), *others = insides.items()
    if comparable := [name for name, each in others if each.unit == before.unit]:
        frames = {name: figures_frame({name: each}) for name, each in insides.items()}
        pairs = {name: (frames[baseline], frames[name]) for name in comparable}
        yield moved.table("What each variant moves inside the game", pairs, before.unit)

"""What happens inside a game. The report and the studio both show this, for variants by their names."""

from collections.abc import Iterator, Mapping

from evenhand.analysis.inside.frames import figures_frame
from evenhand.analysis.inside.records import Insides
from evenhand.report.document import Block, Section, Sentence
from evenhand.report.sections.inside import choices, curves, moved, pieces, suspense


def sections(insides: Insides, baselines: Mapping[str, str | None]) -> list[Section]:
    """`baselines` name what each variant is set against."""
    if not insides:
        return []
    return [
        Section("Round by round", [*suspense.blocks(insides), *curves.blocks(insides), *_changes(insides, baselines)]),
        Section("Choices", [*choices.blocks(insides), *pieces.boards(insides), *pieces.cards(insides)]),
    ]


def headlines(insides: Insides) -> list[Sentence]:
    """One at most, and only if it is striking."""
    baseline = list(insides.values())[:1]
    return [sentence for each in baseline for sentence in (*suspense.striking(each), *choices.striking(each))][:1]


def _changes(insides: Insides, baselines: Mapping[str, str | None]) -> Iterator[Block]:
    unit = next(iter(insides.values())).unit
    alike = [name for name, each in insides.items() if each.unit == unit]
    if against := {name: baseline for name in alike if (baseline := baselines.get(name)) in alike and baseline}:
        frames = {name: figures_frame({name: insides[name]}) for name in alike}
        pairs = {name: (frames[baseline], frames[name]) for name, baseline in against.items()}
        yield moved.table("What each variant moves inside the game", pairs, unit)

"""`evenhand report`, `compare` and `export`."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from evenhand import DEFAULT_OUT
from evenhand.cli.flags import (
    TARGET_HELP,
    Debug,
    Json,
    MachineFlags,
    Out,
    ReportFlags,
    RulesFlags,
    SheetFlags,
    SizeFlags,
    Target,
    overrides_from,
    study_from,
)
from evenhand.cli.terminal import output_kept_clean, print_json, print_nested, print_wrapped, records, tell

if TYPE_CHECKING:
    from evenhand.analysis import Results
    from evenhand.report import Place, Sentence
    from evenhand.study.model import Study


class Verdict(StrEnum):
    unfair = "unfair"


FailOn = Annotated[Verdict | None, Option(help="Exit with status 1 if any variant gets this verdict.")]


def report(
    *,
    targets: Annotated[list[str] | None, Argument(metavar="[TARGET]...", help=TARGET_HELP)] = None,
    rules: RulesFlags,
    size: SizeFlags,
    columns: SheetFlags,
    judging: ReportFlags,
    machine: MachineFlags,
    out: Out = DEFAULT_OUT,
    deep: Annotated[bool, Option("--deep", help="Add the learned and search bots on the baseline. Slow.")] = False,
    fail_on: FailOn = None,
    debug: Debug = False,
    as_json: Json = False,
) -> None:
    """Play what is missing, then write the report. With no target, the shipped studies."""
    from evenhand.study import shipped_studies

    chosen: Sequence[str | Path] = targets or shipped_studies()
    studies = [study_from(target, rules, size, columns, judging, deep=deep) for target in chosen]
    _require_own_folders(studies)
    from evenhand.cli.ahead import working_ahead
    from evenhand.report import extras_for, opening, write_report

    written, all_results = [], []
    later = [target for target, study in zip(chosen[1:], studies[1:], strict=True) if not (study.game.path or debug)]
    with working_ahead(later, overrides_from(rules, size, columns, judging, deep=deep), machine, out):
        for study in studies:
            results = _results(study, machine, debug, as_json)
            extras = extras_for(results, out)
            page, sentences = write_report(results, out, extras), opening(results, extras)
            all_results.append(results)
            headlines = list(map(str, sentences))
            written.append({"name": page.parent.name, "path": str(page.parent.resolve()), "headlines": headlines})
            if not as_json:
                print_summary(study.title, sentences, page)
    if as_json:
        print_json({"reports": written})
    elif len(studies) > 1:
        print(f"All reports: {out / 'index.html'}")
    _judge(all_results, fail_on)


def compare(
    *,
    target: Target,
    others: Annotated[list[str] | None, Argument(metavar="[TARGET]...", help="Others to set against it.")] = None,
    rules: RulesFlags,
    size: SizeFlags,
    columns: SheetFlags,
    judging: ReportFlags,
    machine: MachineFlags,
    out: Out = DEFAULT_OUT,
    fail_on: FailOn = None,
    debug: Debug = False,
    as_json: Json = False,
) -> None:
    """Set each variant, or each other target, against the baseline, on the same seeds: a table here, and the report."""
    study = study_from(target, rules, size, columns, judging, comparing=True, rivals=tuple(others or ()))
    from evenhand.analysis.workflow import require_variants
    from evenhand.report import comparison, extras_for, opening, write_report

    require_variants(study)
    results = _results(study, machine, debug, as_json)
    extras = extras_for(results, out)
    page = write_report(results, out, extras)
    if as_json:
        print_json({"differences": records(results.differences_frame)})
    else:
        table = comparison(results)
        print(table.title)
        print_nested(table.header, table.rows, table.numeric, outer=table.header.index("Bots"))
        print_wrapped(table.note)
        print()
        print_summary(study.title, opening(results, extras), page)
    _judge([results], fail_on)


def export(
    *,
    target: Target,
    format: Annotated[str, Option(metavar="LIST", help="Any of png, svg, pdf, csv and xlsx.")] = "png,svg,pdf,csv,xlsx",
    dpi: Annotated[int, Option(metavar="N", help="Dots an inch in PNG files.")] = 200,
    rules: RulesFlags,
    size: SizeFlags,
    columns: SheetFlags,
    judging: ReportFlags,
    machine: MachineFlags,
    out: Out = DEFAULT_OUT,
    as_json: Json = False,
) -> None:
    """Write the charts as pictures, the report as a PDF, and the numbers as sheets, in the report's folder."""
    study = study_from(target, rules, size, columns, judging)
    from evenhand import report

    formats = [each.strip().lower() for each in format.split(",") if each.strip()]
    report.check_export(formats, dpi)
    results = _results(study, machine, False, as_json)
    extras = report.extras_for(results, out, place=_place_to_export(results.study, out))
    folder = report.write_report(results, out, extras).with_name("export")
    files = report.export(results, folder, formats, dpi, extras)
    if as_json:
        print_json({"files": [str(file.resolve()) for file in files]})
    else:
        print(f"Wrote {len(files)} file{'s' * (len(files) != 1)} in {folder}")


def print_summary(title: str, sentences: Sequence["Sentence"], page: Path) -> None:
    print(title)
    for sentence in sentences:
        print_wrapped(str(replace(sentence, command="", basis="") if sentence.command else sentence), bullet=True)
        if sentence.command:  # on a line of its own, to be copied
            print(f"    {sentence.command}" + f"\n    ({sentence.basis})" * bool(sentence.basis))
    print(f"Report: {page}\n", flush=True)


def _place_to_export(study: "Study", out: Path) -> "Place":
    """Exports must match the report beside them, and one that was made with other flags is not ours to replace."""
    from evenhand.report import place_for
    from evenhand.study import study_files
    from evenhand_kernels.facade import shell_words

    place = place_for(study, out)
    there, ours = place.folder / "study.toml", study_files(study, place.folder)["study.toml"]
    if not (place.was_asked_otherwise and there.is_file() and there.read_bytes() != ours):
        return place
    tell(f"The report in {place.folder} is of other variants, bots or games, and is left as it is.")
    tell(f"To export that one: evenhand export {shell_words(place.folder.as_posix())}")
    return place_for(replace(study, name=f"{place.folder.name}-export", origin=replace(study.origin, named=False)), out)


def _results(study: "Study", machine: MachineFlags, debug: bool, as_json: bool) -> "Results":
    from evenhand.analysis.workflow import results_of

    with output_kept_clean(as_json), machine.working() as workers:
        return results_of(study, machine.data, workers, debug)


def _require_own_folders(studies: Sequence["Study"]) -> None:
    from evenhand_kernels.errors import InputError

    # Studies of one name get a folder each, unless --name chose it or they are the same study.
    claims = [(study.name.casefold(), study.origin.named or study.origin.source) for study in studies]
    for study, claim in zip(studies, claims, strict=True):
        if claims.count(claim) > 1:
            raise InputError(
                f"Two targets would share the folder '{study.name}'. Report each apart, with its own --name."
            )


def _judge(all_results: Sequence["Results"], fail_on: Verdict | None) -> None:
    from evenhand.analysis import counted, unfair_runs

    judged = map(counted, all_results if fail_on else ())
    unfair = [(each.study.title, row) for each in judged for row in unfair_runs(each.findings)]
    for title, row in unfair:
        tell(f"Unfair: {title}, {row.variant}, played by {row.bots}.")
    if unfair:
        raise typer.Exit(1)

"""Writing a document into its folder, and keeping the list of all reports up to date."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Literal

from evenhand.journal import Step, swap, writing_in
from evenhand.remembering import code_digest
from evenhand.report.document import Answer, Chart, Document
from evenhand.report.drawing.canvas import picture
from evenhand.report.extras import REPLAYS
from evenhand.report.folder import EXPORT, EXPORT_MANIFEST, Folder, log
from evenhand.report.history import VERSION_FILE, History, steps_to_keep
from evenhand.report.html import SIGNATURE, WebPage, overview
from evenhand.report.place import Place
from evenhand.report.sheets import csv
from evenhand.study.naming import REPORT_MANIFEST

CHART_FORMATS: tuple[Literal["png", "svg", "csv"], ...] = ("png", "svg", "csv")
DEFAULT_DPI = 200


def publish(document: Document, files: Mapping[str, bytes], place: Place, history: History | None = None) -> Path:
    """Write the page, its charts and `files`, all or none, unless they are there already. Gives the page's path."""
    folder, out, answer = Folder(place.folder, REPORT_MANIFEST), place.folder.parent, document.answer
    findings = [each for each in document.headlines if not each.is_aside]
    first_and_last = [*findings[:1], *findings[1:][-1:]]
    summary = {"title": document.title, "subtitle": document.subtitle, "headlines": list(map(asdict, first_and_last))}
    fingerprint = _fingerprint(document, {**files, **(answer.files if answer else {})})
    notes = {"fingerprint": fingerprint, "summary": summary, "owner": place.owner}
    with writing_in(out):
        stale, steps = _stale_exports(folder, files, answer), []
        intact = folder.is_intact() and (not answer or lasting_files(folder.path, answer).is_intact())
        if folder.notes().get("fingerprint") != fingerprint or folder.notes().get("owner") != place.owner or not intact:
            page = WebPage(document)
            steps = steps_to_keep(folder.path, history) if history else []
            steps += folder.steps({**files, **page.files()}, notes)
            steps += _answer_steps(answer, page, folder.path) if answer else []
        swap([*stale, *steps, *_overview_steps(folder.path, summary)], folder.path)
    if stale:
        log.info("The earlier exports in %s no longer match the report, and are removed.", folder.path / EXPORT)
    return folder.path / "index.html"


def lasting_files(report: Path, answer: Answer) -> Folder:
    """They have a manifest of their own, so that no later report replaces them."""
    return Folder(report, f".evenhand-{answer.name}.json")


def chart_files(charts: Iterable[Chart], formats: Collection[str], dpi: int = DEFAULT_DPI) -> dict[str, bytes]:
    return {
        f"{chart.name}.{kind}": csv(chart.rows) if kind == "csv" else picture(chart.figure(), kind, dpi)
        for chart in charts
        for kind in CHART_FORMATS
        if kind in formats
    }


def _stale_exports(report: Folder, files: Mapping[str, bytes], answer: Answer | None) -> list[Step]:
    """Exports show the study and its figures, so they last for as long as those do."""
    same = report.holds(
        {name: content for name, content in files.items() if not name.startswith((REPLAYS, VERSION_FILE))}
    )
    if same and (not answer or lasting_files(report.path, answer).holds(answer.files)):
        return []
    return Folder(report.path / EXPORT, EXPORT_MANIFEST).steps_to_clear()


def _answer_steps(answer: Answer, page: WebPage, report: Path) -> list[Step]:
    charts = answer.section.charts
    files = {f"{EXPORT}/{name}": content for name, content in chart_files(charts, CHART_FORMATS).items()}
    files |= {name: csv(rows) for name, rows in answer.sheets.items()}
    return lasting_files(report, answer).steps({**files, **answer.files, f"{answer.name}.html": page.html(charts)}, {})


def _overview_steps(report: Path, its_summary: object) -> list[Step]:
    out = report.parent
    page = out / "index.html"
    if page.exists() and not (page.is_file() and SIGNATURE.encode() in page.read_bytes()):
        log.warning("%s was not written by evenhand, so it is left as it is and does not list the reports.", page)
        return []
    summaries = {
        path.name: summary
        for path in out.iterdir()
        if (summary := Folder(path, REPORT_MANIFEST).notes().get("summary"))
        and (path / "index.html").is_file()
        and not (report.exists() and path.samefile(report))  # a disk may ignore case
    }
    return [Step(page, overview(dict(sorted({**summaries, report.name: its_summary}.items()))))]


def _fingerprint(document: Document, files: Mapping[str, bytes]) -> str:
    """Changes with anything that would change the folder: words, numbers, or the code that draws them."""
    drawn = [chart.looks for chart in document.charts]
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    return sha256(ascii([document, drawn, checksums, code_digest()]).encode()).hexdigest()

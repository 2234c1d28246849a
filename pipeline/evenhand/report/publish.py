"""Writing a document into its folder, and keeping the list of all reports up to date."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import matplotlib

from evenhand.report.document import Answer, Chart, Document
from evenhand.report.drawing.canvas import picture
from evenhand.report.folder import Folder, log, writing_in
from evenhand.report.html import SIGNATURE, WebPage, overview
from evenhand.report.sheets import csv

MANIFEST = ".evenhand.json"
CHART_FORMATS: tuple[Literal["png", "svg", "csv"], ...] = ("png", "svg", "csv")
DEFAULT_DPI = 200


def publish(document: Document, files: Mapping[str, bytes], out: Path, name: str) -> Path:
    """Write the page, its charts and `files` into `out/name`, unless they are there already. Gives the page's path."""
    folder, answer = Folder(out / name, MANIFEST), document.answer
    fingerprint = _fingerprint(document, {**files, **(answer.files if answer else {})})
    with writing_in(out):
        intact = folder.is_intact() and (not answer or lasting_files(folder.path, answer).is_intact())
        if folder.notes().get("fingerprint") != fingerprint or not intact:
            first_and_last = [*document.headlines[:1], *document.headlines[1:][-1:]]
            headlines = [asdict(headline) for headline in first_and_last]
            summary = {"title": document.title, "subtitle": document.subtitle, "headlines": headlines}
            page = WebPage(document)
            folder.publish({**files, **page.files()}, {"fingerprint": fingerprint, "summary": summary})
            if answer:
                _publish_answer(answer, page, folder.path)
        _refresh_overview(out)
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


def _publish_answer(answer: Answer, page: WebPage, report: Path) -> None:
    charts = answer.section.charts
    files = {f"export/{name}": content for name, content in chart_files(charts, CHART_FORMATS).items()}
    files |= {name: csv(rows) for name, rows in answer.sheets.items()}
    lasting_files(report, answer).publish({**files, **answer.files, f"{answer.name}.html": page.html(charts)}, {})


def _refresh_overview(out: Path) -> None:
    page = out / "index.html"
    if page.exists() and not (page.is_file() and SIGNATURE.encode() in page.read_bytes()):
        log.warning("%s was not written by evenhand, so it is left as it is and does not list the reports.", page)
        return
    summaries = {
        path.name: summary
        for path in sorted(out.iterdir())
        if (summary := Folder(path, MANIFEST).notes().get("summary")) and (path / "index.html").is_file()
    }
    draft = out / ".evenhand-index"
    draft.write_bytes(overview(summaries))
    draft.replace(page)


def _fingerprint(document: Document, files: Mapping[str, bytes]) -> str:
    """Changes with anything that would change the folder: words, numbers, or the code that draws them."""
    drawn = [(chart.subtitle, chart.plot, chart.basis, chart.rows.to_csv()) for chart in document.charts]
    checksums = {name: sha256(content).hexdigest() for name, content in files.items()}
    return sha256(ascii([document, drawn, checksums, _code_fingerprint()]).encode()).hexdigest()


@cache
def _code_fingerprint() -> str:
    sources = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".html", ".css"))
    return sha256(matplotlib.__version__.encode() + b"".join(path.read_bytes() for path in sources)).hexdigest()

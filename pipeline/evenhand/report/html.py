"""A document as one web page, which holds its charts and so opens offline, or sent on its own."""

import json
import re
from base64 import b64encode
from collections.abc import Collection, Mapping
from functools import cache
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from evenhand.remembering import remembered
from evenhand.report.document import Chart, Document
from evenhand.report.drawing.canvas import picture
from evenhand.report.drawing.frame import NARROW, WIDE
from evenhand.report.names import slug
from evenhand.report.sheets import csv
from evenhand.study.paths import without_paths

CARD = Markup('<span class="card-name" tabindex="0" data-face="{}">{}</span>')
SIGNATURE = '<meta name="generator" content="evenhand">'


class WebPage:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._pictures = {chart.name: _pictures_of(chart) for chart in document.charts}

    def files(self) -> dict[str, bytes]:
        """The page, and beside it each chart and its numbers. The page comes last, to be put in place last."""
        files = {}
        for chart in self.document.charts:
            files[f"charts/{chart.name}.svg"] = self._pictures[chart.name][0]
            files[f"charts/{chart.name}.csv"] = csv(chart.rows)
        return files | {"index.html": self.html()}

    def html(self, exported: Collection[Chart] = ()) -> bytes:
        """The links under the `exported` charts lead to `export/`."""
        return self._filled("page.html", "charts", exported)

    def sections(self) -> str:
        """They can stand in another page, and link to no file."""
        return self._filled("sections.html", "", ()).decode()

    def _filled(self, template: str, folder: str, exported: Collection[Chart]) -> bytes:
        pictures = {name: list(map(_embedded, svgs)) for name, svgs in self._pictures.items()}
        return _render(template, document=self.document, pictures=pictures, folder=folder, exported=exported)


class Figures(dict[str, Figure]):
    """Charts by name, which a notebook shows one below the other."""

    def _repr_html_(self) -> str:
        pictures = {name: _embedded(picture(figure, "svg")) for name, figure in self.items()}
        return "".join(f'<p><code>{escape(name)}</code></p><img src="{each}">' for name, each in pictures.items())


def overview(summaries: Mapping[str, object]) -> bytes:
    """All reports at a glance, given the title, subtitle and headlines of each by its folder's name."""
    return _render("overview.html", summaries=summaries)


def replay_page(title: str, film: Mapping[str, object], text_file: str) -> bytes:
    film = json.loads(without_paths(json.dumps(film, ensure_ascii=False)))
    return _render("replay.html", title=title, film=film, text_file=text_file)


def _pictures_of(chart: Chart) -> list[bytes]:
    """For a desk, and for a phone."""
    return remembered(chart.looks, lambda: [picture(chart.figure(width), "svg") for width in (WIDE, NARROW)])


def _with_cards(text: str, cards: Mapping[str, tuple[str, str]]) -> Markup:
    """A card that is named in quotes, or that is all of the text, shows its face when it is pointed at."""
    parts = []
    for part in re.split("(“[^“”]*”)", without_paths(text)):
        face = cards.get(part[1:-1] if part.startswith("“") else part if part == text else "")
        parts.append(CARD.format(without_paths("\n".join(filter(None, face))), part) if face else part)
    return Markup().join(parts)


def _embedded(content: bytes, kind: str = "image/svg+xml") -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _render(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(signature=SIGNATURE, **values).encode("utf-8", "replace")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("evenhand.report"),
        autoescape=True,
        finalize=lambda value: without_paths(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"slug": slug, "with_cards": _with_cards, "kind": lambda block: type(block).__name__.lower()}
    templates.filters["numbers"] = lambda chart: _embedded(csv(chart.rows), "text/csv")
    return templates

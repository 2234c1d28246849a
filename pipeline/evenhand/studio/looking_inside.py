"""What happens inside the game as it is, and with the changes that are in force."""

from collections.abc import Mapping
from dataclasses import replace

from evenhand.analysis import Finding, Totals
from evenhand.analysis.findings import findings
from evenhand.analysis.inside.records import Inside
from evenhand.conducting.inside import inside_of
from evenhand.conducting.playing import Runner
from evenhand.conducting.sizing import usual_games
from evenhand.report.card_faces import faces_of
from evenhand.report.document import Document, Section
from evenhand.report.html import WebPage
from evenhand.report.sections import inside
from evenhand.report.sections.inside import counters
from evenhand.runs import play_unstored
from evenhand.studio.project import Project, match_with

AS_IT_IS, CHANGED = "As it is", "Changed"
MOST_GAMES = 20_000


def inside_as_html(project: Project, changes: Mapping[str, object], bots: str) -> str:
    study, insides, rates = project.study, dict[str, Inside](), dict[str, list[Finding]]()
    with project.workers() as workers:
        runner = Runner(study, project.data, workers)
        for name, made in ({AS_IT_IS: {}, CHANGED: changes} if changes else {AS_IT_IS: changes}).items():
            project.check([match := match_with(study, made, bots)])
            games, match = usual_games(match, workers, MOST_GAMES), runner.weights.ready(match)
            insides[name], rates[name] = inside_of(match, games, workers), []
            if match.layout.seat_counters:
                frames = (frame for _, frame in play_unstored([(match, range(games))], workers))
                rates[name] = findings(Totals.of_batches(frames, match.layout), study, name, match.line_up)
    sections = [
        *inside.sections(insides, {CHANGED: AS_IT_IS}),
        Section("Counters", list(counters.charts(rates, study.game.counters))),
    ]
    document = Document(study.title, "", [], [each for each in sections if each.blocks])
    return WebPage(replace(document, cards=faces_of(study))).sections()

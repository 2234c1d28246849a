"""What the page can ask for. Each method's parameters are checked against its annotations."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import Field

from evenhand.report.replays import as_json, filmed, goal_of, with_fronts
from evenhand.studio import saving, watching
from evenhand.studio.controls import controls_of, sheets_of
from evenhand.studio.looking_inside import inside_as_html
from evenhand.studio.pictures import full_fronts
from evenhand.studio.project import Project, match_with, study_with
from evenhand.studio.sitting import PERSON, Sitting
from evenhand.studio.tasks import Tasks, current_task
from evenhand.studio.tweaking import Tweaker
from evenhand.study import Variant
from evenhand.study.bots import can_learn
from evenhand.study.schema import LARGEST_SEED
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import LEARNED, RANDOM, SEARCH, SHORT_COURSE, Game, LineUp, has_cards

MOST_SITTINGS, MOST_PINS = 32, 32

Changes = dict[str, str | int | float | bool]
Index = Annotated[int, Field(ge=0, le=LARGEST_SEED)]
Answer = dict[str, Any]


class Actions:
    def __init__(self, project: Project, tasks: Tasks) -> None:
        self._project, self._tasks, self._tweaker = project, tasks, Tweaker(project)
        self._sittings: dict[str, tuple[Sitting, threading.Lock]] = {}
        self._saved: dict[str, str] = {}  # by file: its link, if it has one

    def status(self) -> Answer:
        self._project.refresh()
        return {"version": self._project.version, "problem": self._project.problem, "saved": self._saved.copy()}

    def progress(self, task: str) -> Answer:
        found = self._tasks.named(task)
        return {"words": found.words, "share": found.share, "so_far": found.so_far}

    def cancel(self, task: str) -> Answer:
        self._tasks.named(task).cancel()
        return {}

    def about(self) -> Answer:
        version, study = self._project.version, self._project.study
        game, baseline = study.game, study.baseline
        bots = _bots_of(game)
        return {
            "version": version,
            "title": study.title,
            "players": baseline.players,
            "tolerance": study.tolerance,
            "bots": list(dict.fromkeys(bots)),
            "line_ups": list(dict.fromkeys([*map(str, baseline.games), *bots])),
            "skilled": str(max((each for each in baseline.games if not each.is_mixed), key=_skill, default=bots[0])),
            "variants": {each.name: list(watching.searches(each.game, each.players)) for each in study.variants},
            "searches": {players: list(watching.searches(game, players)) for players in game.player_counts},
            "options": controls_of(study),
            "sheets": sheets_of(study),
            "has_rounds": game.marks_rounds,
            "has_cards": has_cards(game),
            "has_scenarios": game.has_scenarios,
        }

    def begin(self, seats: list[str], seed: Index | None = None, changes: Changes | None = None) -> Answer:
        return self._opened(self._begun(seats, seed, changes or {}))

    def resume(self, sitting: str) -> Answer:
        """The same moves under the present rules, as far as they go. It is empty if that game cannot be taken up."""
        old, study = self._sittings.get(sitting, [None])[0], self._project.study
        if not old or not {*old.seats} <= {PERSON, *_bots_of(study.game)}:
            return {}
        changes = {name: value for name, value in old.changes.items() if name in study.game.options}
        if len(old.seats) != study_with(study, changes).baseline.players:
            return {}
        name = self._begun(old.seats, old.table.match.seed, changes)
        self._sitting(name)[0].repeat(old)
        return self._opened(name)

    def look(self, sitting: str, reveal: bool = False) -> Answer:
        found, _ = self._sitting(sitting)
        about = {"sitting": sitting, "names": found.seats, "can_undo": bool(found.earlier), "turn": len(found.earlier)}
        return {**as_json(found.scene(reveal)), **about, "seed": str(found.table.match.seed)}

    def move(self, sitting: str, turn: int, move: int, reveal: bool = False) -> Answer:
        """`turn` keeps a double click from making two moves."""
        found, lock = self._sitting(sitting)
        with lock:
            if turn == len(found.earlier):
                found.choose(move)
            return self.look(sitting, reveal)

    def undo(self, sitting: str, reveal: bool = False) -> Answer:
        found, lock = self._sitting(sitting)
        with lock:
            found.undo()
            return self.look(sitting, reveal)

    def hint(self, sitting: str) -> Answer:
        found, lock = self._sitting(sitting)
        with lock:
            chances, method = found.hint()
            return {"chances": chances, "method": method, "turn": len(found.earlier)}

    def keep(self, sitting: str, what: Literal["scenario", "playtest"]) -> Answer:
        found, lock = self._sitting(sitting)
        with lock:
            if what == "scenario":
                return self._listed([saving.scenario(found)])
            if (game := tuple(found.script)) not in found.playtests:  # or one game would count as two
                found.playtests[game] = saving.playtest(found)
            return self._listed([found.playtests[game]])

    def find(self, variant: str, changes: Changes, bots: str, wanted: str, after: int = -1) -> Answer:
        index, count = watching.find(self._project, self._variant(variant, changes), bots, wanted, after)
        return {"index": index, "count": count}

    def film(self, variant: str, changes: Changes, bots: str, index: Index) -> Answer:
        watched = self._variant(variant, changes)
        _, film = filmed(watching.table_of(self._project, watched, bots, index))
        return with_fronts(film, full_fronts(self._project.study, watched))

    def chances(self, variant: str, changes: Changes, bots: str, index: Index) -> Answer:
        return watching.chances(watching.table_of(self._project, self._variant(variant, changes), bots, index))

    def tweak(self, changes: Changes, bots: str) -> Answer:
        """Figures carry the settings that they are for."""
        for figures in self._tweaker.figures(changes, bots):
            answer = current_task().so_far = figures | {"changes": changes, "bots": bots}
        return answer

    def worths(self, changes: Changes, bots: str) -> Answer:
        return {"worths": self._tweaker.worths(changes, bots), "changes": changes, "bots": bots}

    def inside(self, changes: Changes, bots: str) -> Answer:
        return {"html": inside_as_html(self._project, changes, bots)}

    def save(
        self,
        what: Literal["study", "sheet", "report"],
        pins: Annotated[dict[str, Changes], Field(max_length=MOST_PINS)],
        bots: str,
    ) -> Answer:
        project = self._project
        if what == "report":
            page = saving.as_report(project, pins, bots)
            return self._listed([page], f"reports/{quote(page.parent.name)}/index.html")
        if what == "study":
            return self._listed([saving.as_study(project.study, pins, bots)])
        latest = next(reversed(pins.values()), {})
        return self._listed(saving.sheets(project.study, latest))

    def _listed(self, files: Sequence[Path], link: str = "") -> Answer:
        self._saved |= dict.fromkeys(map(str, files), link)
        return {"files": list(map(str, files)), "link": link}

    def _variant(self, name: str, changes: Changes) -> Variant:
        return study_with(self._project.study, changes).variant_named(name)

    def _opened(self, name: str) -> Answer:
        """With what stays the same throughout the game."""
        sitting, _ = self._sitting(name)
        study = study_with(self._project.study, sitting.changes)
        return self.look(name) | {
            "changes": sitting.changes,
            "goal": goal_of(study.game, study.baseline.options),
            "fronts": {card: as_json(front) for card, front in full_fronts(study, study.baseline).items()},
            "rewound": [each.words for each in sitting.rewound],
        }

    def _begun(self, seats: Sequence[str], seed: int | None, changes: Mapping[str, object]) -> str:
        project, name = self._project, secrets.token_hex(8)
        if changes:
            project.check([match_with(project.study, changes, RANDOM)])
        with project.workers() as workers:
            sitting = Sitting.begin(study_with(project.study, changes), seats, seed, project.data, workers)
        sitting.changes = changes
        self._sittings = dict(list(self._sittings.items())[-MOST_SITTINGS:]) | {name: (sitting, threading.Lock())}
        return name

    def _sitting(self, name: str) -> tuple[Sitting, threading.Lock]:
        if name not in self._sittings:
            raise InputError("That game is no longer kept. Start a new one.")
        return self._sittings[name]


def _bots_of(game: Game) -> list[str]:
    return [*game.quick_bots[::-1], *game.strategies, *([str(SHORT_COURSE), SEARCH, LEARNED] * can_learn(game))]


def _skill(bots: LineUp) -> tuple[bool, bool, tuple[bool, int]]:
    """Search is too slow to start with."""
    return not bots.searches, not bots[0].stage, bots.skill

"""What the page can ask for. Each method's parameters are checked against its annotations."""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import Field

from evenhand.report.replays import film_of
from evenhand.runs import Workers
from evenhand.studio import saving, watching
from evenhand.studio.looking_inside import inside_as_html
from evenhand.studio.project import Project
from evenhand.studio.sitting import PERSON, Sitting
from evenhand.studio.tweaking import Tweaker, options_with
from evenhand.study.bots import can_learn
from evenhand.study.schema import LARGEST_SEED
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import ANY_NUMBER, LEARNED, SEARCH, SHORT_COURSE, Game, LineUp, Option, Value, written

MOST_SITTINGS, MOST_PINS = 32, 32
SECONDS_TO_WAIT = 0.5

Changes = dict[str, str | int | float | bool]
Index = Annotated[int, Field(ge=0, le=LARGEST_SEED)]
Answer = dict[str, Any]


class Actions:
    def __init__(self, project: Project) -> None:
        self._project, self._tweaker = project, Tweaker(project)
        self._sittings: dict[str, tuple[Sitting, threading.Lock]] = {}

    def status(self) -> Answer:
        self._project.refresh()
        return {"version": self._project.version, "problem": self._project.problem}

    def about(self) -> Answer:
        study = self._project.study
        game, baseline = study.game, study.baseline
        bots = _bots_of(game)
        return self.status() | {
            "title": study.title,
            "summary": game.about.summary,
            "players": baseline.players,
            "tolerance": study.tolerance,
            "bots": list(dict.fromkeys(bots)),
            "line_ups": list(dict.fromkeys([*map(str, baseline.games), *bots])),
            "skilled": str(max((each for each in baseline.games if not each.is_mixed), key=_skill, default=bots[0])),
            "variants": {each.name: list(watching.searches(each.game.layout(each.players))) for each in study.variants},
            "options": [_control(each, baseline.options[name]) for name, each in game.options.items()],
            "has_scenarios": game.has_scenarios,
        }

    def begin(self, seats: list[str], seed: Index | None = None) -> Answer:
        return self.look(self._begun(seats, seed))

    def resume(self, sitting: str) -> Answer:
        """The same moves under the present rules, as far as they go. It is empty if that game cannot be taken up."""
        old, study = self._sittings.get(sitting, [None])[0], self._project.study
        if not old or len(old.seats) != study.baseline.players or not {*old.seats} <= {PERSON, *_bots_of(study.game)}:
            return {}
        name = self._begun(old.seats, old.table.match.seed)
        self._sitting(name)[0].repeat(old)
        return self.look(name) | {"moves_lost": len(old.said) - len(self._sitting(name)[0].said)}

    def look(self, sitting: str, reveal: bool = False) -> Answer:
        found, _ = self._sitting(sitting)
        about = {"sitting": sitting, "names": found.seats, "can_undo": bool(found.earlier), "turn": len(found.earlier)}
        return asdict(found.scene(reveal)) | about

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
                return {"files": [str(saving.scenario(found))]}
            if (game := tuple(found.script)) not in found.playtests:  # or one game would count as two
                found.playtests[game] = saving.playtest(found)
            return {"files": [str(found.playtests[game])]}

    def find(self, variant: str, bots: str, wanted: str, after: int = -1) -> Answer:
        index, count = watching.find(self._project, variant, bots, wanted, after)
        return {"index": index, "count": count}

    def film(self, variant: str, bots: str, index: Index) -> Answer:
        return film_of(watching.table_of(self._project, variant, bots, index))

    def chances(self, variant: str, bots: str, index: Index) -> Answer:
        table = watching.table_of(self._project, variant, bots, index)
        return watching.chances(table, table.as_the_bots_played(1)[0])

    def tweak(self, changes: Changes, bots: str) -> Answer:
        """`usual` has the value that each option takes, with so many players, unless it is changed."""
        job, study = self._tweaker.start(changes, bots), self._project.study
        values = options_with(study, {name: value for name, value in changes.items() if name == "players"})
        values["players"] = study.baseline.players
        usual = {name: _control(option, values[name])["value"] for name, option in study.game.options.items()}
        return {"job": job, "step": 0, "usual": usual}

    def figures(self, job: int, step: int) -> Answer:
        return self._tweaker.after(job, step, SECONDS_TO_WAIT)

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
            return {"files": [str(page)], "link": f"reports/{quote(page.parent.name)}/index.html"}
        if what == "study":
            return {"files": [str(saving.as_study(project.study, pins, bots))]}
        latest = next(reversed(pins.values()), {})
        return {"files": list(map(str, saving.sheets(project.study, latest)))}

    def _begun(self, seats: Sequence[str], seed: int | None) -> str:
        project, name = self._project, secrets.token_hex(8)
        with Workers(project.workers) as workers:
            sitting = Sitting.begin(project.study, seats, seed, project.data, workers)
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


def _control(option: Option, value: Value) -> Answer:
    is_number = option.between is not None and option.length is None and option.takes is not str
    kind = "switch" if isinstance(value, bool) else "choice" if option.choices else "number" if is_number else "text"
    return {
        "name": option.name,
        "group": option.field if option.member is not None else None,
        "member": option.member,
        "help": option.help,
        "kind": kind,
        "value": value if kind in ("switch", "number") else written(value),
        "choices": option.choices,
        "between": option.between if is_number and option.between != ANY_NUMBER else None,
        "whole": option.takes is not float,
    }

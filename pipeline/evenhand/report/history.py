"""A report's earlier versions. Each is a whole report in a numbered folder, which a command can take as its target."""

import io
import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path

import pandas as pd

from evenhand.analysis import Results
from evenhand.analysis.inside.frames import FIGURE_COLUMNS, FIGURES, figures_frame
from evenhand.journal import Step, swap, writing_in
from evenhand.remembering import code_digest
from evenhand.report.folder import Folder, log
from evenhand.report.sheets import csv
from evenhand.study import Study
from evenhand.study.card_texts import CardTexts
from evenhand.study.edits import RuleSet, code_edits, data_edits, edits
from evenhand.study.naming import REPORT_MANIFEST
from evenhand.study.targets import HISTORY, STUDY_FILE
from evenhand.study.writing import GAME_FOLDER
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import COPY_RECORD, LEARNED

VERSION_FILE = "version.json"
FORMAT = 1
KEY = ["variant", "bots", "metric", "subject", "games"]
COLUMNS = [*KEY, "estimate", "low", "high", "verdict"]
HOME = b'href="../index.html">evenhand \xc2\xb7 all reports'


@dataclass(frozen=True)
class Version:
    number: int
    made: str  # the day and the time
    rules: RuleSet | None  # None if it is older than the keeping of copies
    findings: pd.DataFrame
    made_by: str = ""  # the code of evenhand
    inside: pd.DataFrame | None = None  # the rows of inside.csv

    @classmethod
    def in_folder(cls, folder: Path, number: int) -> "Version | None":
        try:
            file = folder / "findings.csv"
            findings, made = _findings_in(file.read_bytes()), _time(datetime.fromtimestamp(file.stat().st_mtime))
        except (OSError, ValueError, LookupError):  # deleted, or saved by a spreadsheet: its rules must still be kept
            findings, made = pd.DataFrame(columns=COLUMNS).astype({"games": int, "estimate": float}), ""
        about = {}
        with suppress(OSError, ValueError, TypeError):
            about = dict(json.loads((folder / VERSION_FILE).read_bytes()))
        if about.get("format", FORMAT) != FORMAT:
            raise InputError(f"{folder} is from a newer evenhand. Upgrade, or choose another folder with --out.")
        with suppress(OSError, LookupError, TypeError):
            home = f"{GAME_FOLDER}/"
            names = [name for name in Folder(folder, REPORT_MANIFEST).names() if name.startswith(home)]
            files = {name.removeprefix(home): (folder / name).read_bytes() for name in names}
            texts = CardTexts(**about.get("texts", {}))
            rules = RuleSet(about["options"], about["cards"], about["main"], files, about.get("data", {}), texts)
            return cls(about["number"], about["made"], rules, findings, about.get("made_by", ""), _inside_in(folder))
        return None if findings.empty else cls(number, made, None, findings)

    def as_file(self) -> bytes:
        assert self.rules
        about = {"format": FORMAT, "number": self.number, "made": self.made, "main": self.rules.main}
        about |= {"made_by": self.made_by, "cards": self.rules.cards, "options": self.rules.options}
        return json.dumps(about | {"data": self.rules.data, "texts": asdict(self.rules.texts)}, indent=1).encode()

    @property
    def baseline(self) -> pd.DataFrame:
        return pd.DataFrame(self.findings[self.findings["variant"].isin(self.findings["variant"].head(1))])

    def has_other_rules(self, old: "Version") -> bool:
        if not (old.rules and self.rules):
            return False
        return any(any(differences(old.rules, self.rules)) for differences in (edits, code_edits, data_edits))


@dataclass(frozen=True)
class History:
    versions: Sequence[Version]  # the oldest first, and lastly the one that is being reported
    is_new: bool  # whether the report that is in the folder now must be kept

    @property
    def current(self) -> Version:
        return self.versions[-1]


def history_of(folder: Path, results: Results) -> History:
    study = results.study
    kept = versions_in(folder)
    following = kept[-1].number + 1 if kept else 1
    last = Version.in_folder(folder, following) if Folder(folder, REPORT_MANIFEST).names() else None
    findings, rules = _findings_in(csv(results.findings_frame)), RuleSet.of(study.baseline, study.sheets)
    inside = _findings_in(csv(figures_frame(results.insides)), FIGURE_COLUMNS)
    now = Version(following, _time(datetime.now()), rules, findings, code_digest(), inside)
    _check_made_again(study, now)
    if last is None or last.number < following:  # it is kept already
        is_new = False
    elif now.has_other_rules(last) or _has_other_figures(folder, last.findings, findings, study.seed):
        kept, now, is_new = [*kept, last], replace(now, number=last.number + 1), True
    else:
        if last.rules and not rules.texts.cells:  # the folder's own copy of a sheet has none
            rules = replace(rules, texts=last.rules.texts)
        now, is_new = replace(now, number=last.number, made=last.made), False
    _warn_of_earlier(folder, last, kept, rules, is_new)
    return History([*kept, replace(now, rules=_naming_only_edits(kept[-1].rules if kept else None, rules))], is_new)


def _has_other_figures(folder: Path, old: pd.DataFrame, new: pd.DataFrame, seed: int) -> bool:
    """From the same games. More games, other bots or another seed do not count."""
    both = old.merge(new, on=KEY)
    both = both[both["metric"].isin(["mean", "win_rate_seat", "win_rate_team"]) & (both["subject"] != "minutes")]
    is_same_seed = f"\nseed = {seed}\n".encode() in _read(folder / STUDY_FILE)
    return is_same_seed and bool(((both["estimate_x"] - both["estimate_y"]).abs() > 1e-9).any())


def _check_made_again(study: Study, now: Version) -> None:
    """A folder that is reported as it is must give its own figures. A learned bot may differ on another machine."""
    source = study.origin.source
    if not isinstance(source, Path) or source.name != STUDY_FILE or study.origin.flags:
        return
    folder = source.parent
    if not (old := Version.in_folder(folder, 0)) or now.has_other_rules(old):
        return
    unlearnt = old.baseline[~old.baseline["bots"].str.contains(LEARNED)]
    if _has_other_figures(folder, unlearnt, now.baseline, study.seed):
        if old.made_by == now.made_by and Folder(folder, REPORT_MANIFEST).is_intact():
            raise InputError(
                f"The game in {folder} no longer gives the figures there, so nothing was changed. It must depend on "
                "something that the folder does not hold, such as a database, a list of files or the date. "
                "To report on the game as it is now, name its own file."
            )
        log.warning("The figures differ from those in %s, which was edited or is from another evenhand.", folder)


def _naming_only_edits(old: RuleSet | None, new: RuleSet) -> RuleSet:
    """The heading of a column that is not in use is written down only if the page must name it."""
    edited = {each.what for each in edits(old, new) if each.is_text} if old else set()
    headings = {column: heading for column, heading in new.texts.headings.items() if heading in edited}
    return replace(new, texts=replace(new.texts, headings=headings))


def _warn_of_earlier(folder: Path, last: Version | None, kept: Sequence[Version], new: RuleSet, is_new: bool) -> None:
    if last and last.rules is None and is_new:
        log.warning("The game has changed since the report in %s was made, and that report kept no copy of it.", folder)
    if last and last.rules and len({last.rules.texts.sealed_by, new.texts.sealed_by} - {""}) > 1:
        log.warning("%s was made on another computer, so edits to columns that are not in use cannot be told.", folder)
    if any(each and each.files and COPY_RECORD not in each.files for each in (*(each.rules for each in kept), new)):
        log.warning(
            "%s has versions from an earlier evenhand, which kept whole sheets and every file that the game read. "
            "Before you send the folder, report on the game's own file and run `evenhand history --prune` on it.",
            folder,
        )


def versions_in(report: Path) -> list[Version]:
    numbers = sorted(
        int(each.name) for each in (report / HISTORY).glob("*") if each.name.isascii() and each.name.isdigit()
    )
    return [each for number in numbers if (each := Version.in_folder(report / HISTORY / str(number), number))]


def steps_to_keep(report: Path, history: History) -> list[Step]:
    """Those that copy the report that is there now into its history."""
    if not history.is_new:
        return []
    home = report / HISTORY / str(history.versions[-2].number)
    if Folder(home, REPORT_MANIFEST).names():  # another command has kept it meanwhile, and has written the next here
        return []
    files = {
        name: _read(report / name) for name in Folder(report, REPORT_MANIFEST).names() if (report / name).is_file()
    }
    if page := files.get("index.html"):
        page = page.replace(HOME, b'href="../../index.html">This is an earlier version. Go to the latest')
        files["index.html"] = page.replace(f'<a href="{HISTORY}/'.encode(), b'<a href="../')
    return Folder(home, REPORT_MANIFEST).steps(files, {})


def prune(report: Path, versions: Sequence[Version]) -> None:
    """Files that evenhand did not write, or that have been edited, stay."""
    homes = [report / HISTORY / str(each.number) for each in versions]
    with writing_in(report.resolve().parent):
        steps = [step for home in homes for step in Folder(home, REPORT_MANIFEST).steps_to_clear()]
        swap(
            [*steps, *(Step(home / REPORT_MANIFEST, None) for home in homes if (home / REPORT_MANIFEST).exists())],
            report,
        )
        for home in homes:
            for cache in home.rglob("__pycache__"):
                shutil.rmtree(cache, ignore_errors=True)
            for folder in [*sorted(home.rglob("*"), reverse=True), home, home.parent]:
                with suppress(OSError):
                    folder.rmdir()


def _findings_in(content: bytes, columns: list[str] = COLUMNS) -> pd.DataFrame:
    texts: Mapping[str, type] = dict.fromkeys(("variant", "bots", "metric", "subject", "verdict"), str)
    missing = {name: [""] for name in ("estimate", "low", "high")}
    found = pd.read_csv(io.BytesIO(content), dtype=texts, keep_default_na=False, na_values=missing)
    return found[columns].astype(dict.fromkeys(missing, float))


def _inside_in(folder: Path) -> pd.DataFrame | None:
    try:
        return _findings_in((folder / FIGURES).read_bytes(), FIGURE_COLUMNS)
    except (OSError, ValueError, LookupError):
        return None


def _read(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""


def _time(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"

"""Which folder a report goes in. Each belongs to one study, as its manifest notes, and keeps it through any edit."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from evenhand.journal import swap, writing_in
from evenhand.report.folder import Folder, log
from evenhand.study import Study
from evenhand.study.naming import REPORT_MANIFEST
from evenhand.study.paths import path_from
from evenhand.study.targets import STUDY_FILE


@dataclass(frozen=True)
class Place:
    folder: Path
    owner: Mapping[str, Any]  # digests of the study's `origin`, as seen from the folder, and of its `flags`; or unknown

    @property
    def was_asked_otherwise(self) -> bool:
        """Whether the report that is there now was asked for by another command. An edit does not count."""
        return not self.owner or _owner_of(self.folder) != self.owner


def place_for(study: Study, out: Path) -> Place:
    """The folder of its name, unless that holds another study's report."""
    with writing_in(out):
        owner, wanted = _as_owner(study, out), out / study.name
        folder = wanted if study.origin.named else _own_folder(study, owner.get("origin"), out)
        if not (folder / REPORT_MANIFEST).exists():  # so that no command beside this one takes it too
            swap(Folder(folder, REPORT_MANIFEST).steps({}, {"owner": owner}), folder)
    if folder != wanted:
        log.info("The name '%s' was taken by another study, so this one has the folder %s.", study.name, folder)
    return Place(folder, owner)


def _as_owner(study: Study, out: Path) -> dict[str, Any]:
    source, flags = study.origin.source, dict(study.origin.flags)
    if not isinstance(source, Path):
        return _digested(source, flags)
    if (
        source.name == STUDY_FILE
        and source.parent.parent == out.resolve()
        and source.with_name(REPORT_MANIFEST).is_file()
    ):
        first = _owner_of(source.parent)  # a report stands for the study that it was made from
        return first and first | {"flags": first["flags"] | _digested("", flags)["flags"]}
    return _digested(path_from(out / study.name, source), flags)


def _digested(source: str, flags: Mapping[str, str]) -> dict[str, Any]:
    """Either may hold a path, which the folder must not show."""
    return {"origin": _digest(source), "flags": {name: _digest(typed) for name, typed in flags.items()}}


def _digest(text: str | None) -> str:
    return sha256(ascii(text).encode()).hexdigest()[:16]


def _own_folder(study: Study, origin: str | None, out: Path) -> Path:
    wanted, spare = out / study.name, out / f"{study.name}-{(origin or _digest(None))[:6]}"
    if study.origin.source == (wanted / STUDY_FILE).resolve():
        return wanted
    if owner := _owner_of(wanted):
        return wanted if owner["origin"] == origin else spare
    summary = (
        Folder(wanted, REPORT_MANIFEST).notes().get("summary")
    )  # an older report notes no owner, so its title must tell
    return spare if spare.exists() or (summary and summary["title"] != study.title) else wanted


def _owner_of(folder: Path) -> dict[str, Any]:
    match Folder(folder, REPORT_MANIFEST).notes():
        case {"owner": {"origin": str(origin), "flags": dict(flags)}}:
            return {"origin": origin, "flags": flags}
        case {"owner": {"source": str(source), "flags": dict(flags)}}:  # as earlier releases noted it
            return _digested(source, flags)
    return {}

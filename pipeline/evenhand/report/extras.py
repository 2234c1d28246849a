"""What a report holds besides the results."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from evenhand.report.history import VERSION_FILE, History
from evenhand.report.html import replay_page
from evenhand.report.names import distinct, slug
from evenhand.report.place import Place
from evenhand.report.replays import Film
from evenhand.study.paths import file_without_paths
from evenhand.study.writing import GAME_FOLDER
from evenhand.tuning import Sensitivity, Tuned

REPLAYS = "replays/"


@dataclass(frozen=True)
class Extras:
    files: Mapping[str, str | bytes] = field(default_factory=dict)  # study.toml and what it needs, by relative path
    command: str = ""  # reproduces the report
    replays: Mapping[str, str] = field(default_factory=dict)  # by label
    target: str = ""  # the shell words that name the study in a suggested command; by default the game
    tuning: Tuned | Sensitivity | None = None
    place: Place | None = None  # by default, the folder of the study's name
    history: History | None = None
    films: Mapping[str, Film] = field(default_factory=dict)  # the replays as they are drawn
    game: str = ""  # the shell words that name a designer's own game
    awaits_cards: bool = False
    on_the_page: "Extras | None" = None  # the `command`, `target` and `game` that show no path

    def discreet(self) -> "Extras":
        """The terminal may show the paths of this machine, and the folder may not."""
        page = self.on_the_page or self
        return replace(self, command=page.command, target=page.target, game=page.game)

    @property
    def replay_paths(self) -> dict[str, str]:
        names = distinct(map(slug, self.replays))
        return {label: f"{REPLAYS}{name}.txt" for label, name in zip(self.replays, names, strict=True)}

    @property
    def replay_links(self) -> dict[str, str]:
        """To its page, for a replay that has one."""
        return {
            label: path.removesuffix("txt") + "html" if label in self.films else path
            for label, path in self.replay_paths.items()
        }

    def contents(self) -> dict[str, bytes]:
        """Every file by its path. A replay starts with a byte order mark, or a browser would guess its encoding.

        None shows a path of this machine. The game's copy and a replay's page see to that themselves.
        """
        files = {path: text.encode() if isinstance(text, str) else text for path, text in self.files.items()}
        files |= {VERSION_FILE: self.history.current.as_file()} if self.history else {}
        files |= {path: self.replays[label].encode("utf-8-sig") for label, path in self.replay_paths.items()}
        files = {
            path: content if path.startswith(GAME_FOLDER) or b"\0" in content else file_without_paths(content)
            for path, content in files.items()
        }
        return files | {
            self.replay_links[label]: replay_page(label, film, self.replay_paths[label].removeprefix(REPLAYS))
            for label, film in self.films.items()
        }

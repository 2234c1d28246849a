"""Writes a game to start from."""

import re
from importlib.resources import files
from pathlib import Path

from evenhand_kernels.errors import InputError

STARTER_TITLE = 'title = "High Card"'
LONGEST_NAME = 60
DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)  # no file on Windows can have these names


def new_game(name: str, folder: Path = Path()) -> Path:
    """Write NAME.py, which must not exist yet."""
    stem = name.removesuffix(".py")
    if not re.fullmatch(rf"\w[\w -]{{0,{LONGEST_NAME - 1}}}", stem) or DEVICES.fullmatch(stem):
        raise InputError(
            f"'{name}' cannot name a game's file. Use up to {LONGEST_NAME} letters, digits, spaces, - and _, "
            "as in my_game. The file is written in the current folder."
        )
    title = " ".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem)) or stem
    text = (files("evenhand") / "rules" / "starter.py").read_text(encoding="utf-8")
    path = folder / f"{stem}.py"
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text.replace(STARTER_TITLE, f'title = "{title}"').replace("NAME.py", path.name))
    except FileExistsError:
        raise InputError(f"{path} already exists, and is left as it is. Choose another name.") from None
    return path

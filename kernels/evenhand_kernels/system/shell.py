"""Commands that are printed for a designer to paste."""

import os
import re
import shlex

WINDOWS = os.name == "nt"


def shell_words(*words: str) -> str:
    """The words, each quoted if this system's shell would split or change it."""
    return " ".join(map(_for_windows if WINDOWS else shlex.quote, words))


def _for_windows(word: str) -> str:
    """cmd.exe keeps single quotes, and `subprocess.list2cmdline` leaves `&`, `<` and PowerShell's `,` bare."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', r"\"") + '"'

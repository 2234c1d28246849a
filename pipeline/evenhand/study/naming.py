"""Names that are distinct: a variant's, and that of a report's folder, which must be safe on every system too."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Sequence
from itertools import chain, count
from pathlib import Path

LONGEST_NAME = 80  # in bytes; Windows allows 260 letters for a whole path
REPORT_MANIFEST = ".evenhand.json"  # a file that only a report's folder has
UNSAFE = re.compile(r"[^\w .,=+()-]+")
RESERVED = re.compile(r"(con|prn|aux|nul|com\w|lpt\w) *(\..*)?|index\.html|readme\.md", re.IGNORECASE)


def folder_name(name: str, changes: Sequence[str] = (), files: Sequence[Path] = ()) -> str:
    """The name as it is, if that is safe. Else what is left of it, and a digest that tells it from others.

    `files` are named in the changes without their folders, so the digest also tells those of another folder apart.
    """
    elsewhere = [str(file.resolve()) for file in files if file.resolve().parent != Path().resolve()]
    changed = "".join(f"+{each}" for each in changes)
    wanted = unicodedata.normalize("NFC", name + changed)
    # Changes that differ only in case must not meet on a disk that ignores it.
    safe = UNSAFE.sub("-", unicodedata.normalize("NFC", name + changed.lower())).strip(" .-")
    if safe == wanted != "" and len(safe.encode()) <= LONGEST_NAME and not RESERVED.fullmatch(safe) and not elsewhere:
        return safe
    digest = hashlib.sha256(ascii([wanted, *elsewhere]).encode()).hexdigest()[:8]
    start = safe.encode()[: LONGEST_NAME - len(digest) - 1].decode(errors="ignore").rstrip(" .-")
    return f"{start.replace('.', '-') if RESERVED.fullmatch(start) else start or 'report'}-{digest}"


def unused_name(name: str, taken: Container[str]) -> str:
    return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if each not in taken)

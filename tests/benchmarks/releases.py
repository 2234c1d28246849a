"""Runs Python with today's source, or with a release's from the git history. Both have today's libraries."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).parents[2]
LAST_RELEASE = "6780bfe"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of its largest process
    printed: str


class Installation:
    """With a cache of its own, and a folder to work in."""

    def __init__(self, folder, release=None):
        self.folder, source = folder / (release or "today"), PROJECT
        self.folder.mkdir()
        if release:
            source, archive = folder / f"{release} source", folder / f"{release}.tar"
            subprocess.run(["git", "archive", "--output", archive, release], cwd=PROJECT, check=True)
            shutil.unpack_archive(archive, source)
        packages = [source / "kernels", source / "pipeline"]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
        self.settings = os.environ | {
            "EVENHAND_CACHE": str(self.folder / "cache"),
            "PYTHONPATH": os.pathsep.join(map(str, packages)),
        }

    def start(self, *words, **more):
        command = [sys.executable, "-P", *map(str, words)]
        return subprocess.Popen(command, cwd=self.folder, env=self.settings, stdout=subprocess.PIPE, text=True, **more)

    def python(self, *words):
        started = time.perf_counter()
        with self.start(*words, stderr=subprocess.STDOUT) as process:
            printed = process.stdout.read()
            _, process.returncode, used = os.wait4(process.pid, 0)
        assert process.returncode == 0, printed
        kilobytes = used.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        return Cost(time.perf_counter() - started, used.ru_utime + used.ru_stime, kilobytes / 1024, printed)

    def evenhand(self, *words):
        return self.python("-m", "evenhand", *words)


@contextmanager
def probe(installation):
    with installation.start(Path(__file__).with_name("probe.py"), stdin=subprocess.PIPE) as process:

        def ask(*request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield ask

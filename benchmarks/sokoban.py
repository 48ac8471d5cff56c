"""Sokoban levels that are too hard to prove, against YASS, a solver that looks for any route."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import keyturn
from benchmarks.harness import BUILD, Row, require

LEVELS = BUILD / "Sokoban/3rdParty/Levels/Sasquatch.txt"
YASS = BUILD / "YASS/YASS"  # see the method
SECONDS = 2


def _routes_of_yass(levels: Path) -> int:
    with TemporaryDirectory() as folder:
        shutil.copy(levels, folder)  # it writes its routes beside the levels
        words = [str(YASS), levels.name, "-maxtime", str(SECONDS), "-prompt", "no"]
        report = subprocess.run(words, cwd=folder, input=b"", capture_output=True, check=True).stdout
    return int(re.findall(rb"Solved: (\d+)", report)[-1])


def sasquatch() -> Iterator[Row]:
    what = f"Sasquatch, {SECONDS} s each"
    if not LEVELS.exists():
        yield Row(what, "skipped: see the method")
        return
    levels = list(keyturn.load_all(LEVELS))
    proved = routes = 0
    for level in levels:
        result = keyturn.solve(level, time_limit=SECONDS)
        require(result.status != "unsolvable", "a Sasquatch level is called unsolvable")
        require(result.route is None or keyturn.verify(level, result.route).ok, "a Sasquatch route fails")
        proved += result.status == "optimal"
        routes += result.route is not None
    measured = f"{routes} of {len(levels)} with a route, {proved} proved"
    yield Row(what, measured, "26 and 11", routes >= 26 and proved >= 11)
    what = "Sasquatch: levels with a route, against YASS"
    if not YASS.exists():
        yield Row(what, "skipped: see the method")
        return
    theirs = _routes_of_yass(LEVELS)
    yield Row(what, f"{routes} against {theirs}", "more", routes > theirs)

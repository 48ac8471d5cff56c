"""Contest solutions that are right, unless a compiler switch adds one typical mistake."""

import re
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent
_SOURCES = {"boj1194": "keys.cpp", "boj1473": "rooms.cpp", "collect": "keys.cpp"}


def _switches(source):
    return sorted(set(re.findall(r"defined\((\w+)\)", (FOLDER / source).read_text())) - {"COLLECT"})


MISTAKES = [
    *(("boj1194", name) for name in _switches("keys.cpp")),
    *(("boj1473", name) for name in _switches("rooms.cpp")),
    *(("collect", name) for name in ("VISITED_BY_KEY_COUNT", "START_NOT_WALKABLE", "FIVE_BIT_MASK", "BYTE_DISTANCES")),
]


def build(format, mistake, folder):
    """Compile a solution into the folder. With no mistake it is correct."""
    program = Path(folder) / f"{format}-{mistake or 'correct'}"
    switches = [f"-D{name}" for name in (format.upper(), mistake) if name]
    subprocess.run(["g++", "-O1", *switches, "-o", program, FOLDER / _SOURCES[format]], check=True)
    return program

"""Exact answers for grid mazes whose state changes as you walk.

>>> import keyturn
>>> keyturn.solve(keyturn.loads("1A0.a")).route
'RRLLLL'
"""

import sys

# `python -m keyturn` puts the working directory first on the path, where a stray json.py would then be run.
if sys.argv[:1] == ["-m"] and not sys.flags.safe_path and sys.orig_argv[-len(sys.argv)] in ("keyturn", "-mkeyturn"):
    del sys.path[0]

TYPE_CHECKING = False  # importing `typing` would double the time that the command takes on a judge's level
if TYPE_CHECKING:
    from keyturn.checker import Bypass, KeyWorth, Report, SoftLock, check
    from keyturn.formats.options import LevelWarning
    from keyturn.formats.read import load, load_all, loads
    from keyturn.formats.writer import dumps
    from keyturn.generator import generate
    from keyturn.model.level import Level
    from keyturn.model.result import Result
    from keyturn.model.state import STEPS, Grid, Illegal, State
    from keyturn.render import to_html, to_svg
    from keyturn.rules.replay import Verdict, verify
    from keyturn.solver.many import solve_many
    from keyturn.solver.single import solve
    from keyturn.support.errors import LevelError

__version__ = "0.2.0"
__all__ = [
    "STEPS",
    "Bypass",
    "Grid",
    "Illegal",
    "KeyWorth",
    "Level",
    "LevelError",
    "LevelWarning",
    "Report",
    "Result",
    "SoftLock",
    "State",
    "Verdict",
    "check",
    "dumps",
    "generate",
    "load",
    "load_all",
    "loads",
    "solve",
    "solve_many",
    "to_html",
    "to_svg",
    "verify",
]


def __getattr__(name: str) -> object:
    from keyturn.api import on_demand

    globals()[name] = found = on_demand(name)
    return found


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

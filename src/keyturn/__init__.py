"""Exact answers for grid mazes whose state changes as you walk.

>>> import keyturn
>>> keyturn.solve(keyturn.loads("1A0.a")).route
'RRLLLL'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from keyturn.errors import LevelError
from keyturn.formats import load, load_all, loads
from keyturn.level import Level
from keyturn.replay import Verdict, verify
from keyturn.result import Result
from keyturn.solver import solve

if TYPE_CHECKING:
    from keyturn.solver.many import solve_many

__version__ = "0.1.0"
__all__ = ["Level", "LevelError", "Result", "Verdict", "load", "load_all", "loads", "solve", "solve_many", "verify"]

_ON_DEMAND = {"solve_many": "solver.many"}  # so that `keyturn solve` starts without them


def __getattr__(name: str) -> object:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'keyturn' has no attribute {name!r}")
    return getattr(import_module(f"keyturn.{_ON_DEMAND[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""A worker outlives a save, so it must not keep the modules that a rules file has imported."""

import linecache
import sys
from collections import defaultdict
from functools import cache
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES

from keyturn.rules.source import forget_neighbours
from keyturn.watch.inputs import LIBRARIES


def forget_imports() -> None:
    """All that is not installed is imported afresh, but for packages with compiled parts, which may not allow it."""
    packages = defaultdict[str, list[str]](list)
    for name in sys.modules.keys() - _first_modules():
        packages[name.partition(".")[0]].append(name)
    for top, names in packages.items():
        files = [file for name in names if isinstance(file := getattr(sys.modules[name], "__file__", None), str)]
        is_fixed = any(file.startswith(LIBRARIES) or file.endswith(tuple(EXTENSION_SUFFIXES)) for file in files)
        if files and not is_fixed and top not in _first_modules():
            for name in names:
                del sys.modules[name]
    forget_neighbours()
    invalidate_caches()
    linecache.clearcache()


@cache
def _first_modules() -> frozenset[str]:
    """Those from before any rules were run."""
    return frozenset(sys.modules)

"""Paths that work on every system, and looks at the file system that `keyturn watch` can follow."""

import os
import re
import sys

LOOKED_FOR, LISTED = "keyturn.is_file", "keyturn.files_in"  # audit events, as `open` raises one for what is read


def relative_path(path: str, start: str = os.curdir) -> str:
    """`os.path.relpath`, but a path on another of Windows' drives stays absolute."""
    try:
        return os.path.relpath(path, start or os.curdir)
    except ValueError:
        return os.path.abspath(path)


def is_file(path: str) -> bool:
    """For a file that a level depends on, even while it is missing."""
    sys.audit(LOOKED_FOR, path)
    return os.path.isfile(path)


def files_in(folder: str, pattern: str) -> list[str]:
    """The sorted names of a folder's files in which a regular expression is found. Empty if it cannot be read."""
    sys.audit(LISTED, folder, pattern)
    try:
        names = filter(re.compile(pattern).search, os.listdir(folder or os.curdir))
    except OSError:
        return []
    return sorted(name for name in names if os.path.isfile(os.path.join(folder, name)))

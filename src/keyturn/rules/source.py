"""Running the Python file that the user has named. Nothing else in keyturn runs a user's Python."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from threading import RLock
from types import CodeType, ModuleType
from typing import NamedTuple

from keyturn.support.errors import LevelError

_numbers = count()
_running = RLock()  # a run changes `sys.path` and `sys.modules`
_neighbours: dict[str, str] = {}  # the modules that rules files have imported from their own folders, with those


class Source(NamedTuple):
    """A rules file as it was read, so that another process runs the same rules even if the file changes."""

    path: str  # as the user gave it
    folder: str
    content: bytes

    @classmethod
    def read(cls, path: str) -> "Source":
        try:
            with open(path, "rb") as file:
                return cls(path, os.path.dirname(os.path.abspath(path)), file.read())
        except (OSError, ValueError) as error:
            raise LevelError(f"cannot be read: {getattr(error, 'strerror', error)}", path) from None

    def run(self) -> ModuleType:
        """A new module each time. While the file runs, it can import the modules beside it."""
        module = ModuleType(f"keyturn_rules_{next(_numbers)}")
        vars(module).update(__file__=self.path, __keyturn_source__=self.content)
        code = _compiled(self.path, self.content)
        sys.modules[module.__name__] = module  # `dataclass` looks there
        try:
            with _running, _importing_from(self.folder):
                exec(code, vars(module))
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise LevelError(f"the file raised {described(error)}", self.path, line_of(error, self.path)) from error
        finally:
            sys.modules.pop(module.__name__, None)
        return module


def forget_neighbours(kept_folder: str | None = None) -> None:
    """The modules that rules files have imported from their own folders are imported afresh the next time."""
    for name in [name for name, home in _neighbours.items() if home != kept_folder]:
        del _neighbours[name]
        sys.modules.pop(name, None)


@contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    """Two games may each have a module of one name beside them, so those of other folders are forgotten first."""
    forget_neighbours(folder)
    count_before, was_on_the_path = len(sys.modules), folder in sys.path
    sys.path.append(folder)  # last, so that a file in that folder replaces no installed module
    try:
        yield
    finally:
        with suppress(ValueError):
            del sys.path[-1 - sys.path[::-1].index(folder)]
        if len(sys.modules) > count_before and not was_on_the_path:
            for name, module in list(sys.modules.items())[count_before:]:
                file, top = getattr(module, "__file__", None) or "", os.path.join(folder, name.partition(".")[0])
                if file.startswith((top + ".", top + os.sep)):
                    _neighbours[name] = folder


@lru_cache(maxsize=16)
def _compiled(path: str, content: bytes) -> CodeType:
    try:
        return compile(content, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise LevelError(f"it is not valid Python: {error.msg}", path, error.lineno or None, error.offset) from None
    except (ValueError, RecursionError) as error:
        raise LevelError(f"it is not valid Python: {error}", path) from None


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def line_of(error: BaseException, path: str) -> int | None:
    """The innermost line of that file in an exception's traceback."""
    line, traceback = None, error.__traceback__
    while traceback is not None:
        if traceback.tb_frame.f_code.co_filename == path:
            line = traceback.tb_lineno
        traceback = traceback.tb_next
    return line

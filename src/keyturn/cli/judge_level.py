"""A fast path for `keyturn solve` on one tidy level of boj1194 or boj1473, which is how a judge's tests call it.

The search takes microseconds there, and importing the readers, the plain rules and `argparse` would take longer than
Python's own start. So this module imports only a kernel. It declines anything unusual, and leaves the input unread
for the full command, whose output is the same.
"""

import os
import sys

from keyturn.solver.search.budget import Budget, run_all
from keyturn.support.scan import alphabet_of, rectangle

_MOST_BYTES = 4096  # a judge's level has up to 50x50 cells
_SECONDS = 0.1  # a longer search needs the full command's memory limit and progress line
_STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def answer(words: list[str]) -> str | None:
    """What the command prints, or None."""
    paths = [word for word in words[1:] if word != "--route"]
    if words[:1] != ["solve"] or len(paths) > 1 or any(path.startswith("-") for path in paths):
        return None
    try:
        content = _whole_file(paths[0]) if paths else _whole_input()
    except (OSError, ValueError):
        return None
    text = content.decode("latin-1").replace("\r\n", "\n")
    if " " not in text.partition("\n")[0] or (found := rectangle(text)) is None:
        return None
    return _solved(*found, "--route" in words)


def _whole_file(path: str) -> bytes:
    """Empty if it is large, or a pipe, which can be read only once."""
    if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
        return b""
    with open(path, "rb") as file:
        return file.read()


def _whole_input() -> bytes:
    """Standard input, left unread. Empty unless it all comes in one piece."""
    if sys.platform == "win32" or sys.stdin is None or os.isatty(number := sys.stdin.fileno()):
        return b""
    from select import POLLHUP, POLLIN, poll

    content: bytes = sys.stdin.buffer.peek()  # type: ignore[union-attr]
    if sys.stdin.seekable():
        is_whole = os.lseek(number, 0, os.SEEK_CUR) == os.fstat(number).st_size
    else:
        events = poll()
        events.register(number, POLLIN)
        is_whole = events.poll(1000 * _SECONDS) == [(number, POLLHUP)]  # the writer has closed it, and nothing is left
    return content if is_whole and len(content) <= _MOST_BYTES else b""


def _solved(width: int, cells: str, wants_route: bool) -> str | None:
    alphabet, budget = alphabet_of(cells), Budget(_SECONDS)
    if not alphabet.strip("ABCD") and len(cells) > 1:
        from keyturn.solver.rooms import kernel as rooms

        search, wins = rooms.search_of_letters(budget, cells, width), _wins_in_rooms
    elif not alphabet.strip("#.01abcdefABCDEF") and cells.count("0") == 1 and "1" in alphabet:
        from keyturn.solver.keys import kernel as keys

        search, wins = keys.search_of_letters(budget, cells, alphabet, width), _wins_with_keys
    else:
        return None
    run_all([search])
    route = search.route
    if search.stopped_by is not None or (route is None and wants_route):  # which needs a reason
        return None
    if route is None:
        return "-1"
    if not wins(width, cells, route):
        return None
    return f"{len(route)}\n{route}" if wants_route else str(len(route))


def _wins_with_keys(width: int, cells: str, route: str) -> bool:
    """No route is printed without a replay. This one and the next are the judges' rules alone."""
    (row, column), held, cell = divmod(cells.index("0"), width), set(), "0"
    for move in route:
        row, column = row + _STEPS[move][0], column + _STEPS[move][1]
        if cell == "1" or not (0 <= row < len(cells) // width and 0 <= column < width):
            return False
        held.add(cell := cells[row * width + column])
        if cell == "#" or (cell.isupper() and cell.lower() not in held):
            return False
    return cell == "1"


def _wins_in_rooms(width: int, cells: str, route: str) -> bool:
    height, row, column = len(cells) // width, 0, 0
    turned_rows, turned_columns = [False] * height, [False] * width

    def is_open(is_vertical: bool) -> bool:
        is_turned = turned_rows[row] != turned_columns[column]
        return cells[row * width + column] in ("AC" if is_vertical != is_turned else "AD")

    for move in route:
        if (row, column) == (height - 1, width - 1):
            return False
        if move == "T":
            turned_rows[row] ^= True
            turned_columns[column] ^= True
            continue
        can_leave = is_open(move in "UD")
        row, column = row + _STEPS[move][0], column + _STEPS[move][1]
        if not (can_leave and 0 <= row < height and 0 <= column < width and is_open(move in "UD")):
            return False
    return (row, column) == (height - 1, width - 1)

"""A grid given as a list of quoted strings, as LeetCode and TopCoder print it: ["@.a", "#.#"] or {"AB", "CD"}."""

import re

from keyturn.errors import LevelError, Place
from keyturn.formats.grids import Grid
from keyturn.formats.text import check_size

_QUOTES = "\"'\u201c\u201d\u2018\u2019"  # word processors curl them
_ROW = re.compile(rf"\s*[{_QUOTES}]([^\n{_QUOTES}]*)[{_QUOTES}]\s*(,?)")
_OPENING = re.compile(rf"\s*(?:(?:```|~~~).*\n\s*)?(?:Input:\s*)?(?:\w+\s*=\s*)?[\[{{(](?=\s*[{_QUOTES}\]}})])")
_CLOSING = re.compile(r"\s*[\]})][\s;,]*(?:(?:```|~~~)\s*)?")


def recognises(text: str) -> bool:
    return _OPENING.match(text) is not None


def read(text: str, source: str) -> Grid:
    opening = _OPENING.match(text)
    assert opening is not None
    at = opening.end()
    grid = Grid(Place.at_offset(source, text, at - 1), 0)
    line, line_start, counted_to = 1, 0, 0
    while row := _ROW.match(text, at):
        begin, at = row.start(1), row.end()
        if breaks := text.count("\n", counted_to, begin):
            line, line_start = line + breaks, text.rfind("\n", 0, begin) + 1
        counted_to = begin
        cells = "".join(row[1].split())
        if not cells:
            raise LevelError("this row is empty", source, line, begin - line_start + 1)
        grid.add(cells, line, row[1], begin - line_start)
        check_size(grid.height, grid.width, grid.place)
    closing = _CLOSING.match(text, at)
    end = closing.end() if closing else len(text) - len(text[at:].lstrip())
    if closing is None:
        raise Place.at_offset(source, text, end).error("expected a quoted row, or the end of the list")
    if end < len(text):
        raise Place.at_offset(source, text, end).error("there is text after the list of rows")
    if not grid.height:
        raise grid.place.error("the list of rows is empty")
    return grid.close()

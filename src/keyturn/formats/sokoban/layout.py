"""Finding the boards in a collection's text, among titles, comments and saved games."""

import re
from collections import deque
from typing import NamedTuple

from keyturn.formats.sokoban.board import CELLS
from keyturn.formats.sokoban.board_text import ENCODED, BoardText, with_signs
from keyturn.support.errors import Place

_HEADING = re.compile(r"#+ (?=.*[\w\ufffd])[^#]*")
_LETTERED_ROW = re.compile(r"(?!#+ B$)[ _-]*[#*B][#@$.*+ _pPbB-]+[#*B][ _-]*")  # but not the heading "## B"
_BLOCKS_AT_ENDS = re.compile(r"(?!.*\*\*\*)(?:\d*[_-])*(?:\d+\*|\d*\*\S*\*)")  # an encoded row without a wall
_TITLE_OR_ROW = re.compile(r"#?\d+[*pPbB]|\*+\d+\*+")  # "2B" is a title, or two blocks in run-length encoding
_WALL_ROW = re.compile(r"[*B\d\s_-]*#[#*B\d\s_-]*")
_ROW_END = re.compile(r"[#*B)]\|")
_COMMENT = re.compile(r"(?i)\s*comments?\s*:")
_COMMENT_END = re.compile(r"(?i)comment[-_ ]?end\b")


class Collection(NamedTuple):
    boards: list[BoardText]
    notes: list[list[str]]  # the lines before each board, and after the last
    quoted: list[int]  # the first line of each board inside a comment


def split(text: str) -> Collection:
    if not text.isascii():  # old collections have titles in some code page, and boards in ASCII
        text = re.sub("[\udc80-\udcff]", "\ufffd", text).replace("\xa0", " ")
    return _split(text.replace("\x1a", "").split("\n"))


def _split(lines: list[str]) -> Collection:
    marks = deque(number for number, line in enumerate(lines) if _COMMENT_END.match(line) or _COMMENT.match(line))
    boards, notes, quoted = found = Collection([], [[]], [])
    at = 0
    while at < len(lines):
        while marks and marks[0] <= at:
            marks.popleft()
        if marks and lines[at].strip().lower() == "comment:" and _COMMENT_END.match(lines[marks[0]]):
            quoted += [at + 1 + board.line for board in _split(lines[at + 1 : marks[0]]).boards]
            notes[-1].append("Comment:")
            at = marks.popleft() + 1
            continue
        rows: list[str] = []
        while at + len(rows) < len(lines) and _is_row(row := lines[at + len(rows)].partition(";")[0].rstrip()):
            if _is_title(lines, at + len(rows)):
                break
            rows.append(row)
        if rows and (board := _board_in(rows, at + 1)):
            boards.append(board)
            notes.append([])
        else:
            notes[-1].append("" if rows else lines[at])
        at += len(rows) or 1
    return found


def _is_title(lines: list[str], number: int) -> bool:
    """Of a line that could be a row. It is one only if a row beside it has more than walls and floor to enclose."""
    if not _TITLE_OR_ROW.fullmatch(lines[number].strip()):
        return False
    beside = lines[max(number - 1, 0) : number] + lines[number + 1 : number + 2]
    return all(_WALL_ROW.fullmatch(row) for line in beside if _is_row(row := line.partition(";")[0].rstrip()))


def _board_in(rows: list[str], line: int) -> BoardText | None:
    """Without the horizontal rules around it. None for a banner."""
    # In a row that has other letters, such as "## Top ##", `p` and `b` are part of a word.
    signs = [with_signs(row) if ENCODED.fullmatch(with_signs(row.strip())) else row for row in rows]

    def is_drawn(number: int) -> bool:
        """A row of `*` is a rule, unless it closes a neighbouring row that has more than walls."""
        if "#" in signs[number] or "*" not in signs[number]:
            return "#" in signs[number]
        beside = signs[max(number - 1, 0) : number] + signs[number + 1 : number + 2]
        return bool(signs[number].strip("* \t_-")) or any(row.strip(" \t_-").strip("#*") for row in beside)

    if not (numbers := list(filter(is_drawn, range(len(rows))))):
        return None
    drawn = slice(numbers[0], numbers[-1] + 1)
    whole = "\n".join(signs[drawn])
    if "#" in whole:
        is_board = len(signs[drawn]) > 2 or "@" in whole or "$" in whole or _has_several_rows(whole)
    else:
        is_board = (len(signs[drawn]) > 2 or _has_several_rows(whole)) and ("@" in whole or "+" in whole)
    return BoardText(line + drawn.start, rows[drawn]) if is_board else None


def _has_several_rows(line: str) -> bool:
    """In run-length encoding, where each row ends in a wall, a block on a target, or a group."""
    ends = _ROW_END.findall(line) if "|" in line else []
    return len(ends) > 1 and ("#|" in ends or ENCODED.fullmatch(with_signs(line)) is not None)


def _is_row(line: str) -> bool:
    """A row with a typo counts, so that the typo is reported and the board is not split in two."""
    bare = line.lstrip()
    if not bare.strip(CELLS):
        return bare != ""
    if _LETTERED_ROW.fullmatch(bare):
        return True
    if bare.startswith("::") or _HEADING.fullmatch(bare):  # the format's own header has a legend in such remarks
        return False
    signs = with_signs(bare)
    if _has_several_rows(bare) or (ENCODED.fullmatch(signs) and ("#" in bare or _BLOCKS_AT_ENDS.fullmatch(signs))):
        return True
    if "#" not in bare:
        return False
    share = sum(map(bare.count, CELLS)) / len(bare)
    return share >= (0.5 if bare[0] == bare[-1] == "#" else 0.7) and not re.search(r"(?:[^\W\d_]|\ufffd){4}", bare)


def advice_on_empty_line(board: BoardText, fault: Place, lines: list[str]) -> str:
    """For an error in the first or last row, if more rows lie beyond one empty line."""
    for edge, step in (board.line, -1), (board.line + len(board.lines) - 1, 1):
        empty, beyond = edge - 1 + step, edge - 1 + 2 * step
        if fault.line == edge and 0 <= beyond < len(lines) and not lines[empty].strip() and _is_row(lines[beyond]):
            return f"; line {empty + 1} is empty, which ends a board: remove it, or write an empty row as '-'"
    return ""

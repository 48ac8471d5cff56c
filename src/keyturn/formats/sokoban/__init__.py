"""Sokoban collections: the usual .sok and .xsb text, read leniently, and the XML of .slc files."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from keyturn.formats.options import Found, Options
from keyturn.formats.prose import other_source
from keyturn.formats.sokoban.board import BoardError, level_of
from keyturn.formats.sokoban.board_text import BoardText, is_encoded, with_signs
from keyturn.formats.sokoban.layout import Collection, advice_on_empty_line, split
from keyturn.formats.sokoban.solutions import saved_games, with_solution
from keyturn.formats.sokoban.titles import pick, titles_in, unique_names
from keyturn.model.level import Level
from keyturn.support.errors import LevelError, Place
from keyturn.support.scan import census

SUFFIXES = (".xsb", ".sok", ".slc")

_LINES_TO_RECOGNISE = 10_000
_TIDY = re.compile(r"(?:;(?!.*(?i:solution))[ -~]*\n)?\n*((?: *#[#@$.*+ ]*(?<! )\n)+)\n*")


def tidy_level(text: str, name: str) -> Level | None:
    """The fast path of `read`, for one unindented board with at most a `;` line above it. None for other text."""
    if len(text) > 100_000 or not (match := _TIDY.fullmatch(text if text.endswith("\n") else text + "\n")):
        return None
    if "$" not in match[1] or (match[1][0] == " " and "\n#" not in match[1]):  # it has no block, or is indented
        return None
    try:
        return level_of(match[1][:-1].split("\n"), name)
    except BoardError as error:
        first_line = 1 + text.count("\n", 0, match.start(1))
        raise LevelError(str(error), name, first_line + error.at[0], 1 + error.at[1]) from None


def recognises(text: str, source: str) -> bool:
    """Whether a text is likelier to be Sokoban than a letter level with typos, or another game."""
    if source.lower().endswith(SUFFIXES):
        return True
    if other_source(text):
        return False
    boards = split("\n".join(text.split("\n", _LINES_TO_RECOGNISE)[:_LINES_TO_RECOGNISE])).boards
    rows = [row.strip() for board in boards for row in _for_census(board)]
    counts = Counter(census("".join(rows)))
    letters = sum(count for char, count in counts.items() if char.isalpha())
    if any(is_encoded(board.lines) for board in boards) and not letters:
        return counts["$"] + counts["*"] > 0
    foreign, has_floor = letters + counts["0"] + counts["1"], any(counts[char] for char in " -_")
    if marks := counts["$"] + counts["*"] + counts["+"]:
        hints = has_floor, len(boards) > 1, ";" in text, counts["$"] == counts["."] + counts["+"]
        return marks + sum(hints) > foreign
    return has_floor and not foreign and len(rows) > 2 and counts["@"] > 0


def _for_census(board: BoardText) -> list[str]:
    """`p P b B` are keys and doors in the letter formats, so they count as Sokoban only if `p` or `P` is the start."""
    drawn = "".join(board.lines)
    is_lettered = "@" not in drawn and drawn.count("p") + drawn.count("P") == 1
    return list(map(with_signs, board.lines)) if is_lettered else board.lines


def read(text: str, source: str, options: Options, is_xml: bool = False) -> Iterator[Found]:
    """The levels of a collection, or the one whose title or number is wanted."""
    if is_xml:
        from keyturn.formats.sokoban import slc

        boards, titles = slc.parse(text, source)
        collection = Collection(boards, notes=[[]] * (len(boards) + 1), quoted=[])
    elif (collection := split(text)).boards:
        boards, titles = collection.boards, titles_in(collection.notes)
    else:
        raise LevelError("there is no Sokoban level here: one is rows of # @ $ . * + and blanks", source, 1, 1)
    for line in collection.quoted:
        options.warn(f"{source}:{line}: warning: this board is inside a Comment: block, and is not read as a level")
    names = unique_names(titles)
    numbers = range(len(boards)) if options.level is None else [pick(str(options.level), titles, names, source)]
    if options.alone and len(numbers) > 1:
        listed = ", ".join(names[:20]) + (", ..." if names[20:] else "")
        raise LevelError(f"there are several levels where one is wanted; choose with --level: {listed}", source)
    saved = saved_games(collection.notes)
    lines = cache(lambda: text.split("\n"))
    for number in numbers:
        board, name = boards[number], f"{source}#{names[number]}" if boards[1:2] else source
        found: Found
        try:
            found = with_solution(board.level(name), saved[number])
        except BoardError as error:
            within = f"in level {names[number]!r}, " if boards[1:2] else ""
            place = board.place(error.at, source)
            found = place.error(within + str(error) + ("" if is_xml else advice_on_empty_line(board, place, lines())))
        if options.origins is not None:
            options.origins.note(found, name, Place(source, board.line))
        yield found

"""The titles of a collection's boards, and the choice of one by its title or number."""

import re
from collections import Counter

from keyturn.formats.sokoban.solutions import LONGEST_WORD, is_moves
from keyturn.support.errors import LevelError, counted

_NOTE = re.compile(
    r"(?i)(?:authors?|title|comments?|notes?|collection|set|copyright|licen[cs]e|e-?mail|homepage|web ?site|url"
    r"|date[\w ]{0,30}|difficulty|moves|pushes|boxorder|goalorder)\s*:"
)
_SAVED_GAME = re.compile(r"(?i)(?:best |optimi[sz]ed )?(?:solution|snapshot|saved? ?game)\b")


def titles_in(notes: list[list[str]]) -> list[str]:
    """The title of each board, or ''. A `Title:` line takes precedence over a plain line."""
    texts = [[_bare(line) for line in lines] for lines in notes]
    stated = [[line[6:].strip() for line in lines if line[:6].lower() == "title:"] for lines in texts]
    under_boards = (lines[: lines.index("")] for lines in texts[1:] if "" in lines)
    if stated[-1] or not stated[0] or any(line[:6].lower() == "title:" for lines in under_boards for line in lines):
        titles = [found[0] if found else "" for found in stated[1:]]
    else:
        titles = [found[-1] if found else "" for found in stated[:-1]]
    bare = [_title_above(lines, is_first=number == 0) for number, lines in enumerate(texts[:-1])]
    if not bare[0]:
        below = [_title_in(lines[:1]) for lines in texts[1:]]
        are_remarks = all(lines and lines[0].lstrip().startswith(";") for lines in notes[1:])
        if are_remarks or (all(below) and not all(map(is_moves, below))):
            bare = below
    return [" ".join((title or other).split()) for title, other in zip(titles, bare, strict=True)]


def _bare(line: str) -> str:
    """Without the marks of a comment or a heading. Horizontal rules and `::` remarks count as blank."""
    bare = line.strip().lstrip(";").strip()
    if bare.startswith("::") or not re.search(r"[^\W_]", bare):
        return ""
    return bare.lstrip("# ")


def _title_above(lines: list[str], is_first: bool) -> str:
    """In the last paragraph before a board, unless that belongs to the board before."""
    end = len(lines)
    while end and not lines[end - 1]:
        end -= 1
    begin = end
    while begin and lines[begin - 1]:
        begin -= 1
    return _title_in(lines[begin:end]) if begin or is_first or end == len(lines) else ""


def _title_in(paragraph: list[str]) -> str:
    plain = [line for line in paragraph if not _NOTE.match(line)]
    if len(plain) != 1 or _SAVED_GAME.match(plain[0]):
        return ""
    return "" if len(plain[0]) > LONGEST_WORD and is_moves(plain[0]) else plain[0]


def unique_names(titles: list[str]) -> list[str]:
    """The title, or else the number from 1. Names that would be alike get the number too: 'Twins (7)'."""
    names = [title or str(number) for number, title in enumerate(titles, 1)]
    counts = Counter(names)
    for number, name in enumerate(names):
        if counts[name] > 1:
            while name in counts:
                name += f" ({number + 1})"
            names[number], counts[name] = name, 1
    return names


def pick(wanted: str, titles: list[str], names: list[str], source: str) -> int:
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if alike := [name for name, title in zip(names, titles, strict=True) if wanted and title == wanted]:
        raise LevelError(f"several levels are called {wanted!r}: {', '.join(alike[:20])}", source)
    advice = f"the file has {counted(len(names), 'level')}: give a title, or a number from 1"
    if near := [name for name in names if not wanted.isdecimal() and wanted.lower() in name.lower()]:
        advice = f"did you mean {near[0]!r}?"
    raise LevelError(f"there is no level {wanted!r}; {advice}", source)

"""The cells of a letter format -> a level. It is compiled, since in Python this takes longer than a small search."""

from cpython.object cimport PyObject_GenericSetAttr
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_New
from libc.string cimport memchr, memcpy

from keyturn.mechanics.exits import EXIT
from keyturn.mechanics.keys import Door, Key
from keyturn.mechanics.rooms import Room
from keyturn.mechanics.terrain import FLOOR, WALL
from keyturn.model.level import MAX_CELLS, MAX_WALKERS, Level
from keyturn.model.settings import COLLECT, REACH_EXIT
from keyturn.support.scan import alphabet_of, rectangle

__all__ = ["KEY_LETTERS", "level_of", "tidy_level"]

cdef enum:  # the formats, as bits
    BOJ1194 = 1
    BOJ1473 = 2
    COLLECTING = 4
    ANY = 7

cdef str SMALL = "abcdefghijklmnopqrstuvwxyz"
cdef dict FORMATS = {None: ANY, "boj1194": BOJ1194, "boj1473": BOJ1473, "collect": COLLECTING}

KEY_LETTERS = {  # sorted, as an alphabet is, so that every legend is in that order
    "#": WALL,
    ".": FLOOR,
    "0": FLOOR,
    "1": EXIT,
    "@": FLOOR,
    **{letter.upper(): Door(key=letter) for letter in SMALL},
    **{letter: Key(name=letter) for letter in SMALL},
}
cdef dict ROOMS = dict(zip("ABCD", [Room(open=open) for open in ("both", "none", "vertical", "horizontal")]))
cdef dict EXIT_ROOMS = {letter: room.replace(exit=True) for letter, room in ROOMS.items()}
cdef object new_object = object.__new__


def tidy_level(str text not None, str name, format, bint split_start):
    """The level of a text that is exactly one valid rectangle, with or without its header; else None."""
    if len(text) > <Py_ssize_t>MAX_CELLS or format not in FORMATS or (found := rectangle(text)) is None:
        return None
    cdef Py_ssize_t width = (<tuple>found)[0]
    cdef str cells = (<tuple>found)[1]
    cdef Py_ssize_t last_row = len(cells) - width
    cdef bint has_header = len(text) > len(cells) + len(cells) // width
    if not has_header and not (0 <= find(cells, b"#", 0) < width and find(cells, b"#", last_row) >= 0):
        from keyturn.formats.prose import is_title_of_letter_grid

        if is_title_of_letter_grid(cells[:width]) or is_title_of_letter_grid(cells[last_row:]):
            return None
    return level_of(cells, width, name, format, split_start)


cpdef level_of(str cells, Py_ssize_t width, str name, str format, bint split_start):
    """None if the cells make no valid level. Without a format, they decide it."""
    if not cells.isascii():
        return None
    cdef str alphabet = alphabet_of(cells)
    cdef int formats = FORMATS[format]
    for character in alphabet:
        formats &= formats_with(character)
    if formats & COLLECTING and find(alphabet, b"@", 0) >= 0:
        return collect_level(cells, width, alphabet, name, split_start)
    if split_start:
        return None
    if formats & BOJ1473:
        return rooms_level(cells, width, name)
    return keys_level(cells, width, alphabet, name) if formats & BOJ1194 else None


cdef inline int formats_with(Py_UCS4 character) noexcept:
    if character in "ABCDabcd":
        return ANY
    if character in "#." or "A" <= character <= "Z" or "a" <= character <= "z":
        return BOJ1194 | COLLECTING
    return BOJ1194 if character in "01" else COLLECTING if character == "@" else 0


cdef keys_level(str cells, Py_ssize_t width, str alphabet, str name):
    cdef Py_ssize_t start = find(cells, b"0", 0)
    if start < 0 or find(cells, b"0", start + 1) >= 0 or find(alphabet, b"1", 0) < 0:
        return None
    return made(width, cells, legend_of(alphabet), ((start // width, start % width),), REACH_EXIT, name, "keys")


cdef rooms_level(str cells, Py_ssize_t width, str name):
    """The last room is the exit, and gets a character of its own."""
    cdef str rooms = PyUnicode_New(len(cells), 127)
    cdef char* target = data_of(rooms)
    cdef const char* source = data_of(cells)
    cdef Py_ssize_t index, last = len(cells) - 1
    cdef int kinds = 0  # a bit for each of A to D
    for index in range(last):
        target[index] = source[index] & ~32  # in capitals
        kinds |= 1 << target[index] - ord("A")
    target[last] = b"1"
    cdef dict legend = {}
    for index in range(4):
        if kinds >> index & 1:
            legend["ABCD"[index]] = ROOMS["ABCD"[index]]
    legend["1"] = EXIT_ROOMS[chr(source[last] & ~32)]
    return made(width, rooms, legend, ((0, 0),), REACH_EXIT, name, "rooms")


cdef collect_level(str cells, Py_ssize_t width, str alphabet, str name, bint split_start):
    cdef list starts = []
    cdef Py_ssize_t start = find(cells, b"@", 0)
    if split_start and find(cells, b"@", start + 1) < 0:
        if (cells := split(cells, width, start)) is None:
            return None
        alphabet = ("#" if alphabet[0] != "#" else "") + alphabet
        if find(cells, b".", 0) < 0:
            alphabet = alphabet.replace(".", "")
        start = find(cells, b"@", 0)
    while start >= 0:
        if len(starts) == <Py_ssize_t>MAX_WALKERS:
            return None
        starts.append((start // width, start % width))
        start = find(cells, b"@", start + 1)
    return made(width, cells, legend_of(alphabet), tuple(starts), COLLECT, name, "keys")


cdef str split(str cells, Py_ssize_t width, Py_ssize_t centre):
    """With four walkers and walls between them in place of one; or None, if they do not fit or would cover a letter."""
    if not (width <= centre < len(cells) - width and 0 < centre % width < width - 1):
        return None
    cdef str changed = PyUnicode_New(len(cells), 127)
    cdef char* target = <char*>memcpy(data_of(changed), data_of(cells), len(cells))
    cdef Py_ssize_t down, across
    for down in range(-1, 2):
        for across in range(-1, 2):
            if target[centre + down * width + across] >= b"A":
                return None
            target[centre + down * width + across] = b"@" if down and across else b"#"
    return changed


cdef dict legend_of(str alphabet):
    cdef dict tiles = KEY_LETTERS
    if 4 * len(alphabet) < 3 * len(tiles):
        return {character: tiles[character] for character in alphabet}
    cdef dict legend = tiles.copy()  # which is many times quicker than filling a dict
    cdef const char* following = data_of(alphabet)  # it ends in a 0
    for key in tiles:
        if data_of(key)[0] == following[0]:
            following += 1
        else:
            del legend[key]
    return legend


cdef made(Py_ssize_t width, str cells, dict legend, tuple starts, settings, str name, str puzzle):
    level = new_object(Level)
    PyObject_GenericSetAttr(level, "height", len(cells) // width)
    PyObject_GenericSetAttr(level, "width", width)
    PyObject_GenericSetAttr(level, "cells", cells)
    PyObject_GenericSetAttr(level, "legend", legend)
    PyObject_GenericSetAttr(level, "starts", starts)
    PyObject_GenericSetAttr(level, "settings", settings)
    PyObject_GenericSetAttr(level, "name", name)
    PyObject_GenericSetAttr(level, "known_puzzle", puzzle)
    return level


cdef inline char* data_of(str text) noexcept:
    """It must be ASCII, here and below."""
    return <char*>PyUnicode_DATA(text)


cdef inline Py_ssize_t find(str text, char character, Py_ssize_t first) noexcept:
    cdef const char* found = <const char*>memchr(data_of(text) + first, character, len(text) - first)
    return found - data_of(text) if found else -1

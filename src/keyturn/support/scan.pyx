"""The passes over a grid's characters. At the judges' sizes, reading would otherwise take as long as solving."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_1BYTE_KIND, PyUnicode_DATA, PyUnicode_KIND, PyUnicode_New, PyUnicode_READ
from libc.stdint cimport uint64_t
from libc.string cimport memchr, memcmp, memcpy, memset
from libcpp.vector cimport vector

cdef enum:
    GROUP = 16  # characters. Most groups of a maze are only # and ., and are dealt with eight characters to a word.
    WORDS = 2  # in a group


cdef inline uint64_t eight_times(uint8_t byte) noexcept:
    return 0x0101010101010101ULL * byte


cdef inline bint is_plain(const uint8_t* group, uint64_t* dots) noexcept:
    """Whether a group has only # and . in it. If so, `dots` gets a byte for each: 1 for a dot, and else 0."""
    cdef uint64_t word, others = 0
    cdef int index
    for index in range(WORDS):
        memcpy(&word, group + 8 * index, 8)
        word ^= eight_times(ord("#"))
        dots[index] = word & eight_times(1)  # the two differ in their lowest bit
        others |= word ^ dots[index] * (ord("#") ^ ord("."))
    return not others


def alphabet_of(str cells not None):
    """The characters that occur, sorted."""
    if not cells.isascii():
        return "".join(sorted(set(cells)))
    cdef const unsigned char* characters = <const unsigned char*>PyUnicode_DATA(cells)
    cdef char occurs[128]
    cdef char alphabet[128]
    cdef uint64_t dots[WORDS]
    cdef Py_ssize_t index, offset, length = len(cells), count = 0
    memset(occurs, 0, sizeof(occurs))
    for index in range(length // GROUP):
        if not is_plain(characters + GROUP * index, dots):
            for offset in range(GROUP):
                occurs[characters[GROUP * index + offset]] = 1
    for index in range(length // GROUP * GROUP, length):
        occurs[characters[index]] = 1
    for index in b"#.":
        occurs[index] = memchr(characters, index, length) != NULL
    for index in range(0, 128, 8):
        if memcmp(&occurs[index], b"\0\0\0\0\0\0\0\0", 8):
            for offset in range(8):
                alphabet[count] = index + offset
                count += occurs[index + offset]
    return alphabet[:count].decode("ascii")


def rectangle(str text not None):
    """The width and the cells of an ASCII text that is exactly one rectangle, with or without its header; else None."""
    if not text.isascii():
        return None
    cdef const char* first = <const char*>PyUnicode_DATA(text)
    cdef const char* end = first + len(text)
    cdef const char* body = first
    cdef Py_ssize_t width = line_length(first, end), row
    if memchr(first, b" ", width):
        body = min(first + width + 1, end)
        width = line_length(body, end)
    cdef Py_ssize_t height = (end - body + 1) // (width + 1)
    if not width or end - body > height * (width + 1) or body != first and not is_header(first, height, width):
        return None
    cells = PyUnicode_New(height * width, 127)
    for row in range(height):
        if line_length(body, end) != width:
            return None
        memcpy(<char*>PyUnicode_DATA(cells) + row * width, body, width)
        body += width + 1
    return width, cells


cdef inline Py_ssize_t line_length(const char* line, const char* end) noexcept:
    cdef const char* newline = <const char*>memchr(line, b"\n", end - line)
    return (newline if newline else end) - line


cdef inline bint is_header(const char* line, long long height, long long width) noexcept:
    line = after_number(line, height, b" ")
    return line != NULL and after_number(line, width, b"\n") != NULL


cdef inline const char* after_number(const char* text, long long number, char separator) noexcept:
    """Where the text goes on, if it starts with this number's plain digits and the separator; else NULL."""
    cdef long long value = 0
    while b"0" <= text[0] <= b"9" and value <= number and (value or text[0] != b"0"):
        value = 10 * value + text[0] - ord("0")
        text += 1
    return text + 1 if value and value == number and text[0] == separator else NULL


def census(str cells not None):
    """How often each character occurs."""
    cdef int kind = PyUnicode_KIND(cells)
    cdef const void* data = PyUnicode_DATA(cells)
    cdef vector[Py_ssize_t] counts
    cdef Py_ssize_t index, run = 0
    cdef unsigned int code, previous = 0
    counts.resize(1)
    for index in range(len(cells)):  # by runs, since one counter cannot be raised at every cycle
        code = PyUnicode_READ(kind, data, index)
        if code != previous:
            counts[previous] += run
            previous, run = code, 0
            if code >= counts.size():
                counts.resize(code + 1)
        run += 1
    counts[previous] += run
    return {chr(code): counts[code] for code in range(counts.size()) if counts[code]}


def indices_of(str cells not None, str wanted not None):
    """The indices of all the cells that hold one of the wanted characters, in one pass."""
    if not wanted:
        return []
    cdef int kind = PyUnicode_KIND(cells)
    cdef const void* data = PyUnicode_DATA(cells)
    cdef vector[char] is_wanted
    cdef Py_ssize_t index
    cdef unsigned int code
    cdef list found = []
    is_wanted.resize(ord(max(wanted)) + 1)
    for character in wanted:
        is_wanted[ord(character)] = True
    for index in range(len(cells)):
        code = PyUnicode_READ(kind, data, index)
        if code < is_wanted.size() and is_wanted[code]:
            found.append(index)
    return found


def encode(str cells not None, dict codes not None):
    """A kernel's code for each cell, given one for each character."""
    cdef bytes values = bytes(codes.values())
    return translate(cells, codes, values)


cdef bytes translate(str cells, dict legend, const uint8_t* codes):
    """The same, with the codes in the order of a legend's characters."""
    cdef bytes encoded = PyBytes_FromStringAndSize(NULL, len(cells))
    translate_into(cells, legend, codes, <uint8_t*>PyBytes_AS_STRING(encoded))
    return encoded


cdef int translate_into(str cells, dict legend, const uint8_t* codes, uint8_t* target) except -1:
    cdef uint8_t table[256]
    cdef Py_ssize_t index = 0, count = len(cells), offset
    if PyUnicode_KIND(cells) != PyUnicode_1BYTE_KIND:
        encoded = cells.translate(dict(zip(map(ord, legend), codes[:len(legend)]))).encode("latin-1")
        memcpy(target, PyBytes_AS_STRING(encoded), count)
        return 0
    memset(table, 0, sizeof(table))
    for character in legend:
        table[<uint8_t>ord(<str>character)] = codes[index]
        index += 1
    cdef const uint8_t* characters = <const uint8_t*>PyUnicode_DATA(cells)
    cdef uint64_t walls = eight_times(table[ord("#")]), change = table[ord("#")] ^ table[ord(".")], word
    cdef uint64_t dots[WORDS]
    for index in range(count // GROUP):
        if is_plain(characters + GROUP * index, dots):
            for offset in range(WORDS):
                word = walls ^ dots[offset] * change
                memcpy(target + GROUP * index + 8 * offset, &word, 8)
        else:
            for offset in range(GROUP):
                target[GROUP * index + offset] = table[characters[GROUP * index + offset]]
    for index in range(count // GROUP * GROUP, count):
        target[index] = table[characters[index]]
    return 0


def walk_floor(str cells not None, Py_ssize_t width, bytes is_bare not None, dict blocks not None,
               str route not None, Py_ssize_t index, Py_ssize_t row, Py_ssize_t column):
    """The quick part of a replay: follow a route from `index` on, while it steps from bare floor to bare floor.

    `is_bare` has a byte for the code of each character. Returns the index of the next letter, and the walker's cell.
    """
    cdef int cells_kind = PyUnicode_KIND(cells), route_kind = PyUnicode_KIND(route)
    cdef const void* cell_data = PyUnicode_DATA(cells)
    cdef const void* route_data = PyUnicode_DATA(route)
    cdef const unsigned char* bare = is_bare
    cdef Py_ssize_t height = len(cells) // width, next_row, next_column
    cdef Py_UCS4 letter
    if not bare[<unsigned int>PyUnicode_READ(cells_kind, cell_data, row * width + column)]:
        return index, (row, column)
    while index < len(route):
        letter = PyUnicode_READ(route_kind, route_data, index)
        next_row = row + (letter == "D") - (letter == "U")
        next_column = column + (letter == "R") - (letter == "L")
        if letter not in "UDLR" or not (0 <= next_row < height and 0 <= next_column < width):
            break
        if not bare[<unsigned int>PyUnicode_READ(cells_kind, cell_data, next_row * width + next_column)]:
            break
        if blocks and (next_row, next_column) in blocks:
            break
        row, column, index = next_row, next_column, index + 1
    return index, (row, column)

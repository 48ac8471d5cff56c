"""A byte for each cell, inside a border of zeros, so that a step needs no test for the edge."""

from keyturn.solver.search.native cimport Meter


cdef extern from "search/pages.hpp" namespace "keyturn" nogil:
    void open_in_pages(Array[uint8_t]& array, Meter& meter, int64_t count) except +


@cython.final
cdef class LargeCodes:
    """Stands in for the `bytes` of a level of millions of cells, which malloc would fault in a small page at a time."""

    cdef Meter meter  # only for its arena
    cdef Array[uint8_t] codes

    def __init__(self, int64_t count):
        open_in_pages(self.codes, self.meter, count)

    def __len__(self):
        return self.codes.size


cdef inline uint8_t* data_of(codes) except NULL:
    if isinstance(codes, LargeCodes):
        return (<LargeCodes>codes).codes.data
    cdef bytes small = codes
    return <uint8_t*>small


@cython.final
cdef class KnownTiles:
    """The tile that each ASCII character last stood for, and its code. Tiles never change, the letter formats always
    use the same ones, and reading their attributes is a large share of a small level's time."""

    cdef list tiles
    cdef uint8_t codes[128]

    def __init__(self):
        self.tiles = [None] * 128

    cdef inline uint8_t code_of(self, str character, tile, uint8_t (*encode)(object) except 255) except 255:
        cdef Py_ssize_t slot = ord(character) & 127
        if self.tiles[slot] is not tile:
            self.codes[slot], self.tiles[slot] = encode(tile), tile
        return self.codes[slot]


cdef KnownTiles known_tiles = KnownTiles()


@cython.no_gc
cdef class PaddedGrid:
    cdef Budget budget
    cdef object source  # bytes, or `LargeCodes`
    cdef const uint8_t* unpadded
    cdef int height, width, stride
    cdef int steps[4]  # what each direction adds to a cell
    cdef Array[uint8_t] cells

    cdef int set_up(self, Budget budget, codes, int width) except -1:
        self.budget = budget
        self.source = codes
        self.unpadded = data_of(codes)
        self.width = width
        self.height = len(codes) // width
        self.stride = width + 2
        self.steps[UP], self.steps[DOWN], self.steps[LEFT], self.steps[RIGHT] = -self.stride, self.stride, -1, 1
        return 0

    cdef inline uint8_t code_at(self, int cell) noexcept nogil:
        """Of a cell inside the border. It needs no `load`."""
        return self.unpadded[(cell // self.stride - 1) * self.width + cell % self.stride - 1]

    cdef int load(self) except -1 nogil:
        cdef int row
        # 64 more bytes, so that the cells can be read a block at a time.
        open_in_pages(self.cells, self.budget.meter, (self.height + 2) * self.stride + 64)
        for row in range(self.height):
            memcpy(&self.cells[self.cell_at(row, 0)], self.unpadded + row * self.width, self.width)
            self.budget.spend(1 + self.width // 64)
        return 0

    cdef bytes unpad(self, bytes table):
        """The cells as they are now, without the border, translated by a table."""
        cdef bytearray cells = bytearray(self.height * self.width)
        cdef int row
        for row in range(self.height):
            memcpy(<char*>cells + row * self.width, &self.cells[self.cell_at(row, 0)], self.width)
        return bytes(cells.translate(table))

    cdef inline int cell_at(self, int row, int column) noexcept nogil:
        return (row + 1) * self.stride + column + 1

"""A level of walls, kept keys and doors, as the kernels read it.

A name is a kind of key, and a set of names is a bitmask. A point (of interest) is a start, a key, or the exits.
"""

cdef int FEW_KEYS = 48  # A* from key to key needs the distances between all keys, so it is slow past both of these
cdef int FEW_COPIES = 8  # keys of each name, on average
cdef int MAX_SAMPLES = 200  # cells that are enough to tell corridors from open floor
cdef int GOLDEN_STEP = 40503  # 2^16 divided by the golden ratio, which spreads the samples evenly
cdef int MAX_QUADRANT_TARGETS = 100  # `QuadrantBfs` looks at each key and exit after every layer


cdef extern from "keys/cells.hpp" namespace "keyturn::keys" nogil:
    cdef enum:
        WALL, FLOOR, EXIT, KEY, DOOR, MAX_NAMES, NONE

    int name_of(uint8_t code) noexcept
    uint64_t key_in(uint8_t code) noexcept
    uint64_t lock_on(uint8_t code) noexcept
    void list_keys(Meter& meter, const Array[uint8_t]& cells, Array[int]& keys) except +

cdef enum:
    MAX_WALKERS = 9


@cython.final
@cython.no_gc
cdef class KeyGrid(PaddedGrid):
    """`codes` has a byte for each cell. Names are numbered from 0, and each of them has a key."""

    cdef int walkers
    cdef vector[int] starts
    cdef bint wants_all  # the goal is every name, not an exit
    cdef uint64_t names  # of the keys that the level holds
    cdef Array[int] points  # the cells of the starts, then of the keys in reading order
    cdef Array[uint8_t] point_codes

    def __init__(self, budget, codes, int width, starts, int names, bint wants_all):
        self.set_up(budget, codes, width)
        for row, column in starts:
            self.starts.push_back(self.cell_at(row, column))
        self.walkers = self.starts.size()
        self.names = bit(names) - 1 if names < MAX_NAMES else ~<uint64_t>0
        self.wants_all = wants_all

    def copy(self):
        starts = [self.position(cell) for cell in self.starts]
        return KeyGrid(self.budget, self.source, self.width, starts, count_bits(self.names), self.wants_all)

    cdef bint is_won_at_start(self) noexcept:
        return not self.names if self.wants_all else self.code_at(self.starts[0]) == EXIT

    cdef bint has_very_many_keys(self) noexcept:
        """Whether there is one walker, and so many keys that A* from cell to cell is the faster search."""
        cdef int count = self.count_codes(KEY, DOOR) if self.walkers == 1 else 0
        return count > max(FEW_KEYS, FEW_COPIES * count_bits(self.names))

    cdef int list_points(self) except -1 nogil:
        cdef int cell, point
        self.points.open(&self.budget.meter.arena)
        for cell in self.starts:
            self.points.push(cell)
        list_keys(self.budget.meter, self.cells, self.points)
        self.point_codes.open(&self.budget.meter.arena, self.points.size)
        for point in range(self.points.size):
            self.point_codes[point] = self.cells[self.points[point]]
        return 0

    cdef int point_at(self, int cell) noexcept nogil:
        """The point of a key's cell."""
        cdef int low = self.walkers, high = self.points.size - 1, middle
        while low < high:
            middle = (low + high) // 2
            if self.points[middle] < cell:
                low = middle + 1
            else:
                high = middle
        return low

    cdef bint is_mostly_open(self) noexcept:
        """Whether over a third of a sample of open cells are junctions. Only speed depends on the answer."""
        cdef int64_t inner = (self.height - 2) * self.width, sample
        cdef int opened = 0, junctions = 0, neighbours, cell
        cdef const uint8_t* cells = self.unpadded
        if inner <= 0:
            return self.height > 1
        for sample in range(min(32 + inner // 64, MAX_SAMPLES)):
            cell = self.width + ((sample * GOLDEN_STEP & 0xFFFF) * inner >> 16)
            neighbours = (cells[cell - 1] != WALL) + (cells[cell + 1] != WALL)
            neighbours += (cells[cell - self.width] != WALL) + (cells[cell + self.width] != WALL)
            opened += cells[cell] != WALL
            junctions += (cells[cell] != WALL) & (neighbours > 2)
        return 3 * junctions > opened

    cdef bint suits_quadrants(self) noexcept:
        return max(self.height, self.width) <= 64 and self.count_codes(EXIT, DOOR) <= MAX_QUADRANT_TARGETS

    cdef int count_codes(self, uint8_t low, uint8_t end) noexcept:
        """The cells in a range of codes. Each part is counted in a byte, so that vectors hold as many as they can."""
        cdef Py_ssize_t cells = self.height * self.width, first, cell
        cdef uint8_t part
        cdef int count = 0
        for first in range(0, cells, 240):
            part = 0
            for cell in range(first, min(first + 240, cells)):
                part += <uint8_t>(self.unpadded[cell] - low) < <uint8_t>(end - low)
            count += part
        return count

    cdef tuple position(self, int cell):
        return cell // self.stride - 1, cell % self.stride - 1

    cdef inline int exit_point(self) noexcept nogil:
        """All the exits together count as one more point, after the last."""
        return self.points.size

    cdef inline uint64_t key_at(self, int point) noexcept nogil:
        return key_in(self.point_codes[point])

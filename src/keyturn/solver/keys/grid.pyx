"""A level of walls, kept keys and doors, as the kernels read it."""

cimport cython
from libc.string cimport memcpy

from keyturn.solver.native cimport DOWN, LEFT, RIGHT, UP, count_bits

cdef uint64_t KEY_IN_EVERY_BYTE = 0x4040404040404040ULL
cdef int SAMPLES = 200


@cython.final
cdef class Grid:
    """`codes` has a byte for each cell. Names are numbered from 0, and each of them has a key."""

    def __init__(self, Budget budget, bytes codes, int width, starts, int names, bint wants_all):
        self.budget = budget
        self.source = codes
        self.unpadded = codes
        self.width = width
        self.height = len(codes) // width
        self.stride = width + 2
        self.steps[UP], self.steps[DOWN], self.steps[LEFT], self.steps[RIGHT] = -self.stride, self.stride, -1, 1
        for row, column in starts:
            self.starts.push_back((row + 1) * self.stride + column + 1)
        self.walkers = self.starts.size()
        self.names = bit(names) - 1 if names < MAX_NAMES else ~<uint64_t>0
        self.wants_all = wants_all

    def copy(self):
        starts = [self.position(cell) for cell in self.starts]
        return Grid(self.budget, self.source, self.width, starts, count_bits(self.names), self.wants_all)

    def count_keys(self):
        cdef int count = 0, cell
        for cell in range(self.height * self.width):
            count += self.unpadded[cell] >> 6 & 1
        return count

    cdef int load(self) except -1 nogil:
        cdef int row
        self.cells.open(&self.budget.arena, (self.height + 2) * self.stride + 8)  # 8 more, to be read a word at a time
        for row in range(self.height):
            memcpy(&self.cells[(row + 1) * self.stride + 1], self.unpadded + row * self.width, self.width)
            self.budget.spend(1 + self.width // 64)
        return 0

    cdef int list_spots(self) except -1 nogil:
        cdef uint64_t eight
        cdef int first, cell
        self.spots.open(&self.budget.arena)
        for cell in self.starts:
            self.spots.push(cell)
        for first in range(0, self.cells.size - 8, 8):
            memcpy(&eight, &self.cells[first], 8)
            if eight & KEY_IN_EVERY_BYTE:
                self.budget.spend(1)
                for cell in range(first, first + 8):
                    if self.cells[cell] & KEY:
                        self.spots.push(cell)
        return 0

    cdef int spot_at(self, int cell) noexcept nogil:
        """The spot of a key's cell."""
        cdef int low = self.walkers, high = self.spots.size - 1, middle
        while low < high:
            middle = (low + high) // 2
            if self.spots[middle] < cell:
                low = middle + 1
            else:
                high = middle
        return low

    cdef bint is_open_plan(self) noexcept:
        """Whether over a third of a sample of open cells are junctions. Only speed depends on the answer."""
        cdef int64_t inner = (self.height - 2) * self.width, sample
        cdef int opened = 0, junctions = 0, ways
        cdef const uint8_t* cell
        if inner <= 0:
            return self.height > 1
        for sample in range(SAMPLES):
            cell = self.unpadded + self.width + ((sample * 40503 & 0xFFFF) * inner >> 16)
            ways = (cell[-1] != WALL) + (cell[1] != WALL) + (cell[-self.width] != WALL) + (cell[self.width] != WALL)
            opened += cell[0] != WALL
            junctions += (cell[0] != WALL) & (ways > 2)
        return 3 * junctions > opened

    cdef tuple position(self, int cell):
        return cell // self.stride - 1, cell % self.stride - 1

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libcpp.vector cimport vector

from keyturn.solver.budget cimport Budget
from keyturn.solver.native cimport Array, bit


cdef enum:  # what a cell holds; a key or a door adds the number of its name
    WALL = 0
    FLOOR = 1
    EXIT = 2
    KEY = 64
    DOOR = 128

cdef enum:
    MAX_NAMES = 64
    MAX_WALKERS = 9


cdef inline int name_of(uint8_t code) noexcept nogil:
    return code & (MAX_NAMES - 1)


cdef inline uint64_t key_in(uint8_t code) noexcept nogil:
    """The set of names, empty or of one, that a cell gives."""
    return bit(name_of(code)) if code & KEY else 0


cdef inline uint64_t lock_on(uint8_t code) noexcept nogil:
    """The set of names, empty or of one, that a cell asks for."""
    return bit(name_of(code)) if code & DOOR else 0


@cython.final
cdef class Grid:
    cdef Budget budget
    cdef bytes source
    cdef const uint8_t* unpadded
    cdef int height, width, stride, walkers
    cdef int steps[4]  # what each direction adds to a cell
    cdef vector[int] starts
    cdef bint wants_all  # the goal is every name, not an exit
    cdef uint64_t names  # of the keys that the level holds
    cdef Array[uint8_t] cells  # with a border of walls
    cdef Array[int] spots  # the cells of the starts, then of the keys in reading order

    cdef int load(self) except -1 nogil
    cdef int list_spots(self) except -1 nogil
    cdef int spot_at(self, int cell) noexcept nogil
    cdef bint is_open_plan(self) noexcept
    cdef tuple position(self, int cell)

    cdef inline int exit_spot(self) noexcept nogil:
        """All the exits together count as one more spot, after the last."""
        return self.spots.size

    cdef inline uint64_t key_at(self, int spot) noexcept nogil:
        return key_in(self.cells[self.spots[spot]])

cimport cython
from libc.stdint cimport int64_t, uint64_t

from keyturn.solver.budget cimport Budget
from keyturn.solver.native cimport Array


@cython.final
cdef class StateTable:
    cdef Budget budget
    cdef int width, count
    cdef bint fresh  # whether the last call of `add` met a new state
    cdef Array[uint64_t] words
    cdef Array[uint64_t] slots

    cdef int open(self, int width) except -1 nogil
    cdef int add(self, const uint64_t* state) except -1 nogil
    cdef int double_slots(self) except -1 nogil

    cdef inline uint64_t* at(self, int index) noexcept nogil:
        """A stored state. The pointer holds until the next `add`."""
        return &self.words[<int64_t>index * self.width]

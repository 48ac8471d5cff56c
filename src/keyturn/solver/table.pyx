"""States of a fixed number of words, each stored once and named by its index."""

cimport cython
from libc.limits cimport INT_MAX

cdef uint64_t INDEX_BITS = 0xFFFF_FFFF


cdef inline uint64_t hash_of(const uint64_t* state, int width) noexcept nogil:
    cdef uint64_t mixed = 0
    cdef int word
    for word in range(width):
        mixed = (mixed ^ state[word]) * 0x9E3779B97F4A7C15ULL
        mixed ^= mixed >> 32
    return mixed * 0xD6E8FEB86659FD93ULL >> 32


cdef inline bint same(const uint64_t* first, const uint64_t* second, int width) noexcept nogil:
    cdef int word
    for word in range(width):
        if first[word] != second[word]:
            return False
    return True


@cython.final
cdef class StateTable:
    """Open addressing, at 8 bytes a word and 12 to 24 bytes of slots for each state.

    A slot holds the state's hash above its index plus one, so that neither a miss nor doubling reads the states.
    """

    def __init__(self, Budget budget):
        self.budget = budget

    cdef int open(self, int width) except -1 nogil:
        self.width = width
        self.count = 0
        self.words.open(&self.budget.arena)
        self.slots.open(&self.budget.arena, 128)
        return 0

    cdef int add(self, const uint64_t* state) except -1 nogil:
        """The index of a state, which is stored if it is new."""
        cdef uint64_t hashed = hash_of(state, self.width), mask = self.slots.size - 1, slot = hashed & mask
        cdef int index
        while self.slots[slot]:
            index = (self.slots[slot] & INDEX_BITS) - 1
            if self.slots[slot] >> 32 == hashed and same(self.at(index), state, self.width):
                self.fresh = False
                return index
            slot = (slot + 1) & mask
        if self.count == INT_MAX:
            raise MemoryError
        cdef uint64_t* stored = self.words.extend(self.width)
        for index in range(self.width):
            stored[index] = state[index]
        self.count += 1
        self.slots[slot] = hashed << 32 | self.count
        self.fresh = True
        if self.count > self.slots.size * 2 // 3:
            self.double_slots()
        return self.count - 1

    cdef int double_slots(self) except -1 nogil:
        cdef Array[uint64_t] larger
        cdef uint64_t mask = 2 * self.slots.size - 1, slot
        cdef int64_t old
        larger.open(&self.budget.arena, mask + 1)
        for old in range(self.slots.size):
            if self.slots[old]:
                slot = self.slots[old] >> 32 & mask
                while larger[slot]:
                    slot = (slot + 1) & mask
                larger[slot] = self.slots[old]
                self.budget.spend(1)
        self.slots.swap(larger)
        larger.close()
        return 0

"""The states of the abstraction.

An abstract state knows the lines that are tracked in its cell. An unknown line may take either value when it is stepped
into, unless it lies past the furthest that was ever turned: those are known to be unturned.

The words of a state are its `AbstractPosition` and then, for each word of a set of lines: which are known, and which
are turned.
"""


cdef struct AbstractPosition:  # where a state stands, and the furthest row and column that may be turned
    int row, column, far_row, far_column

cdef struct Signature:  # the lines that a state knows to have each value, with all its words laid over one another
    uint64_t unturned, turned


cdef inline void set_known(uint64_t* state, LineSlot slot, bint turned) noexcept nogil:
    state[1 + 2 * slot.word] |= slot.bit
    state[2 + 2 * slot.word] = state[2 + 2 * slot.word] & ~slot.bit | slot.bit * turned


cdef inline void set_unknown(uint64_t* state, LineSlot slot) noexcept nogil:
    state[1 + 2 * slot.word] &= ~slot.bit


cdef inline int possible_values(const uint64_t* state, AbstractPosition there, LineSlot line) noexcept nogil:
    """For the line that a step to `there` enters: bit 0 if it may be unturned, and bit 1 if it may be turned."""
    if state[1 + 2 * line.word] & line.bit:
        return 0b10 if state[2 + 2 * line.word] & line.bit else 0b01
    return 0b11 if there.row <= there.far_row and there.column <= there.far_column else 0b01


cdef inline bint constrains_more(const uint64_t* lines, const uint64_t* others) noexcept nogil:
    """Whether one word of a state knows a line that the other's does not know, or gives another value."""
    return lines[0] & (~others[0] | lines[1] ^ others[1]) != 0


cdef inline Signature signature_of(const uint64_t* state, int width) noexcept nogil:
    cdef Signature signature = Signature(0, 0)
    cdef int word
    for word in range(1, width, 2):
        signature.unturned |= state[word] & ~state[word + 1]
        signature.turned |= state[word + 1]
    return signature


cdef inline bint may_dominate(Signature one, Signature other) noexcept nogil:
    """False only if the first state knows something that the other does not."""
    return not (one.unturned & ~other.unturned | one.turned & ~other.turned)


cdef inline int rounded(int far, int own) noexcept nogil:
    """Round `far` up, by under half its distance from `own`. That only relaxes states, and fewer then differ."""
    cdef int grain = 0
    while (far - own) >> grain >= 4:
        grain += 1
    return far | (1 << grain) - 1

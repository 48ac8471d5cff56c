"""The abstraction and its refinement: which rows and columns are tracked in each cell, and how many states it holds.

A cell tracks the lines within a window round it, and those that counterexamples have added.

A set of lines is `words` machine words, rows in their low halves and columns in their high ones. A line's slot is its
number modulo 32 * words, so a set moves from cell to cell without shifting, and can hold any line that is less than 16
* words away.
"""

cdef int NEVER = -1
cdef int MAX_DOUBLINGS = 30
cdef int64_t MAX_CAPACITY = INT_MAX  # more states than any memory holds
cdef int MERGE_MARGIN = 4  # cells before a faulty merge that get more capacity too, or it would recur one cell earlier


cdef enum:  # which half of a word a line's slot is in
    ROW = 0
    COLUMN = 32


cdef struct LineSlot:
    int word
    uint64_t bit

cdef struct LineHistory:
    int left_at  # the last step of the path that started in this line
    int turned


cdef inline void leave(LineHistory* line, int step, int press) noexcept nogil:
    line[0] = LineHistory(step, line.turned ^ press)


@cython.final
cdef class LineAbstraction:
    cdef Budget budget
    cdef RoomGrid grid
    cdef int words  # in a set of lines
    cdef int window
    cdef Array[uint64_t] refined  # for each cell, the lines that refinement has added there
    cdef Array[uint64_t] in_window  # for each slot, the rows and the columns within the window of its own
    cdef Array[uint8_t] doublings  # for each cell: how often its capacity was doubled
    cdef Array[uint8_t] needs_capacity  # for each cell: whether it is to be doubled before the next round
    cdef int base_capacity
    cdef Array[LineHistory] lines  # while a path is examined: the rows, then the columns
    cdef Array[int] cells  # and its cells so far

    def __init__(self, RoomGrid grid):
        self.grid = grid
        self.budget = grid.budget

    cdef int open(self) except -1 nogil:
        self.words = 1
        self.doublings.open(&self.budget.meter.arena, self.grid.cells.size)
        self.needs_capacity.open(&self.budget.meter.arena, self.grid.cells.size)
        self.refined.open(&self.budget.meter.arena, self.grid.cells.size)
        return 0

    cdef int set_window(self, int window) except -1 nogil:
        """Track, in every cell, the lines up to this far away: 0 to 15."""
        cdef int slots = 32 * self.words, own, line
        cdef uint64_t* lines
        self.window = window
        self.in_window.open(&self.budget.meter.arena, <int64_t>slots * self.words)
        for line in range(slots - window, slots + window + 1):
            self.toggle(self.in_window.data, line)
        for own in range(1, slots):  # the window slides on by one
            lines = &self.in_window[own * self.words]
            memcpy(lines, lines - self.words, self.words * sizeof(uint64_t))
            self.toggle(lines, slots + own - 1 - window)
            self.toggle(lines, own + window)
        return 0

    cdef inline void toggle(self, uint64_t* lines, int line) noexcept nogil:
        cdef LineSlot slot = self.slot_of(ROW, line)
        lines[slot.word] ^= slot.bit | slot.bit << COLUMN

    cdef int refine(self, Array[RoomStep]* path) except -1 nogil:
        """Rule out the flaws of an abstract path: the steps whose assumed value of a line contradicts its presses."""
        cdef int cell = self.grid.start, merged_at = NEVER, index, half
        cdef LineHistory* line
        cdef RoomStep step
        self.lines.open(&self.budget.meter.arena, self.grid.height + 2 + self.grid.stride)
        self.lines.fill(LineHistory(NEVER, False))
        self.cells.open(&self.budget.meter.arena)
        for index in range(path.size):
            step = path[0][index]
            self.cells.push(cell)
            merged_at = index if step.merged else merged_at
            leave(self.line_through(cell, ROW), index, step.press)
            leave(self.line_through(cell, COLUMN), index, step.press)
            cell += self.grid.steps[step.direction]
            half = COLUMN if axis_of(step.direction) == HORIZONTAL else ROW
            line = self.line_through(cell, half)
            if line.turned != step.turned:
                line.turned = step.turned
                self.track_since(half, self.number_of(cell, half), line.left_at, merged_at)
            self.budget.spend(1)
        return 0

    cdef inline int number_of(self, int cell, int half) noexcept nogil:
        return cell % self.grid.stride if half == COLUMN else cell // self.grid.stride

    cdef inline LineHistory* line_through(self, int cell, int half) noexcept nogil:
        return &self.lines[self.number_of(cell, half) + (self.grid.height + 2 if half == COLUMN else 0)]

    cdef int track_since(self, int half, int line, int left_at, int merged_at) except -1 nogil:
        """Track a line in the cells since it was left, and mark them for more capacity if a merge may have lost it.

        Their neighbours track it too, or the next path would have the same flaw, one cell to the side.
        """
        # A line that was never visited, below or right of the start, is known to be unturned until a merge.
        cdef bint ahead = left_at == NEVER and line > self.number_of(self.grid.start, half)
        cdef bint lost_in_merge = merged_at != NEVER and merged_at >= left_at
        cdef int index, direction, cell
        for index in range(max(merged_at - MERGE_MARGIN if ahead else left_at, 0), self.cells.size):
            cell = self.cells[index]
            self.needs_capacity[cell] |= lost_in_merge
            if not ahead:
                self.track(cell, half, line)
                for direction in range(4):
                    self.track(cell + self.grid.steps[direction], half, line)
            self.budget.spend(1)
        return 0

    cdef inline int track(self, int cell, int half, int line) except -1 nogil:
        while abs(line - self.number_of(cell, half)) >= 16 * self.words:
            self.widen()
        cdef LineSlot slot = self.slot_of(half, line)
        self.refined[<int64_t>cell * self.words + slot.word] |= slot.bit
        return 0

    cdef int grow_capacity(self, int doublings) except -1 nogil:
        cdef int cell
        for cell in range(self.needs_capacity.size):
            self.doublings[cell] = min(self.doublings[cell] + doublings * self.needs_capacity[cell], MAX_DOUBLINGS)
        self.needs_capacity.fill(False)
        return 0

    cdef int widen(self) except -1 nogil:
        """Double the words of every set, so that it reaches twice as far."""
        cdef Array[uint64_t] wider
        cdef int old_words = self.words, slots = 32 * old_words, cell, word, half, own, line
        cdef uint64_t lines
        cdef LineSlot slot
        wider.open(&self.budget.meter.arena, 2 * self.refined.size)
        self.words *= 2
        for cell in range(self.grid.cells.size):
            for word in range(old_words):
                lines = self.refined[<int64_t>cell * old_words + word]
                while lines:
                    half = lowest_bit(lines) & COLUMN
                    own = self.number_of(cell, half)
                    line = own + (32 * word + lowest_bit(lines) - half - own + slots // 2 & slots - 1) - slots // 2
                    slot = self.slot_of(half, line)
                    wider[<int64_t>cell * self.words + slot.word] |= slot.bit
                    lines &= lines - 1
                self.budget.spend(1)
        self.refined.swap(wider)
        wider.close()
        return self.set_window(self.window)

    cdef inline int capacity_of(self, int cell) noexcept nogil:
        """How many states each local state of the cell keeps apart, before it merges the rest."""
        return <int>min(<int64_t>self.base_capacity << self.doublings[cell], MAX_CAPACITY)

    cdef inline LineSlot slot_of(self, int half, int line) noexcept nogil:
        return LineSlot(line >> 5 & self.words - 1, bit(half + (line & 31)))

    cdef inline uint64_t tracked(self, int cell, int row, int column, int word) noexcept nogil:
        """One word of the set of lines that are tracked in this cell."""
        cdef int last_slot = 32 * self.words - 1
        return (self.refined[<int64_t>cell * self.words + word]
                | self.in_window[(row & last_slot) * self.words + word] & 0xFFFF_FFFFULL
                | self.in_window[(column & last_slot) * self.words + word] >> COLUMN << COLUMN)

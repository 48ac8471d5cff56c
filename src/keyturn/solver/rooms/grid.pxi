"""A level of turning rooms, as the kernels read it."""

cdef dict OPENINGS = {"horizontal": HORIZONTAL, "vertical": VERTICAL, "both": BOTH, "none": 0}


cdef enum:  # a room's code: the axes on which it is open while unturned, and whether it is an exit
    HORIZONTAL = 1
    VERTICAL = 2
    BOTH = 3
    EXIT = 4

cdef enum:
    SMALL_SIDE = 16  # 32 lines and a cell fit one word


cdef struct RoomStep:  # of a path, with the turns that its search assumed
    uint8_t direction
    uint8_t press  # T comes first
    uint8_t turned  # the row or column that is stepped into was assumed to be turned
    uint8_t merged  # it starts from a state that was merged with others


cdef inline int axis_of(int direction) noexcept nogil:
    return HORIZONTAL if direction >= LEFT else VERTICAL


cdef inline int open_axes(uint8_t code, int turned) noexcept nogil:
    return (code >> turned & HORIZONTAL) | (code << turned & VERTICAL)


cdef uint8_t room_code(tile) except 255:
    """A wall counts as a room with no doors."""
    return 0 if tile.basic_type == "wall" else <int>OPENINGS[tile.open] | (EXIT if tile.exit else 0)


def encode_rooms(str cells, dict legend):
    """A code for each cell."""
    cdef vector[uint8_t] codes
    codes.reserve(len(legend))
    for character, tile in legend.items():
        codes.push_back(known_tiles.code_of(character, tile, room_code))
    return translate(cells, legend, codes.data())


@cython.final
@cython.no_gc
cdef class RoomGrid(PaddedGrid):
    cdef int start
    cdef Array[uint8_t] lines  # for `concretize`: whether each row, then each column, is turned

    def __init__(self, budget, bytes codes, int width, start):
        self.set_up(budget, codes, width)
        self.start = self.cell_at(start[0], start[1])

    def starts_on_exit(self):
        return self.code_at(self.start) & EXIT != 0

    def is_start_shut(self):
        return not self.code_at(self.start) & BOTH

    def are_exits_shut(self):
        cdef int cell
        for cell in range(self.height * self.width):
            if self.unpadded[cell] > EXIT:
                return False
        return True

    cdef int concretize(self, Array[RoomStep]* path, Array[char]* route) except -1 nogil:
        """Make a legal route of a path that only goes round corners in rooms that are open on both axes.

        T turns all four neighbours and not the walker's own room, so it can always open the next room. The path's own
        presses are kept where the next room is open either way.
        """
        cdef int cell = self.start, row = cell // self.stride, column = self.height + 2 + cell % self.stride
        cdef int index, next_row, next_column, axes
        cdef RoomStep step
        self.lines.open(&self.budget.meter.arena, self.height + 2 + self.stride)
        route.clear()
        for index in range(path.size):
            step = path[0][index]
            cell += self.steps[step.direction]
            next_row = row + (step.direction == DOWN) - (step.direction == UP)
            next_column = column + (step.direction == RIGHT) - (step.direction == LEFT)
            axes = open_axes(self.cells[cell], self.lines[next_row] ^ self.lines[next_column])
            if <bint>step.press if axes == BOTH else axes != axis_of(step.direction):
                self.lines[row] ^= 1
                self.lines[column] ^= 1
                route.push(b"T")
            route.push(letter_of(step.direction))
            row, column = next_row, next_column
        return self.budget.spend(path.size // 8)

    cdef inline bint is_small(self) noexcept nogil:
        """Whether a cell and all the lines fit one word."""
        return max(self.height, self.width) <= SMALL_SIDE

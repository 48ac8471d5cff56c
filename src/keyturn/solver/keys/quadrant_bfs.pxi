"""The pathfinder for open floor of up to 64 cells a side: the layers of `bitboard_bfs`, four quadrants at a time.

    1 1 # 0 0 0        Mirrored so that the source is at its top left, a quadrant's layer only spreads down and to the
    0 0 0 S 0 0        right. One sweep down its rows fills it, with one addition for each row; and the same row of all
    0 # 0 0 # 1        four quadrants fits one vector register.
"""


cdef extern from "keys/quadrant_board.hpp" namespace "keyturn" nogil:
    cdef struct BitRow:
        uint64_t forwards, backwards

    cdef struct Probe:
        int row, quadrant
        uint64_t bit

    cdef cppclass QuadrantBoard:
        void toggle(const BitRow* rows, int count) noexcept
        void begin(const Meter& meter, int row, int column) noexcept
        bint advance(const Meter& meter) noexcept
        Probe probe(int down, int right) noexcept
        bint is_reached(int layer, Probe cell) noexcept
        bint is_reached(int layer, int down, int right) noexcept


cdef struct Target:
    int row, column
    int point

cdef struct Pending:
    Probe cell
    int target


cdef int ANY_POINT = -1


@cython.final
@cython.no_gc
cdef class QuadrantBfs(Pathfinder):
    cdef Array[QuadrantBoard] memory  # of the board, so that a search that waits in a batch is small
    cdef QuadrantBoard* board
    cdef Array[BitRow] door_rows  # for each name, all the rows
    cdef DoorBox door_box
    cdef uint64_t opened
    cdef uint64_t before_doors  # names that are known to be reachable with every door shut
    cdef Array[Target] targets  # the points in order, then the exits
    cdef Array[Pending] pending
    cdef Target nearest_exit
    cdef Array[PathInfo] scratch

    cdef int build(self) except -1 nogil:
        cdef BitRow floor[64]
        cdef int row, point, cell
        self.memory.open(&self.budget.meter.arena, 1)
        self.board = self.memory.data
        self.door_rows.open(&self.budget.meter.arena, count_bits(self.grid.names) * self.grid.height)
        self.targets.open(&self.budget.meter.arena)
        self.pending.open(&self.budget.meter.arena)
        self.scratch.open(&self.budget.meter.arena, self.grid.exit_point() + 1)
        self.door_box = no_doors()
        for point in range(self.grid.exit_point()):
            cell = self.grid.points[point]
            self.targets.push(Target(cell // self.grid.stride - 1, cell % self.grid.stride - 1, point))
        for row in range(self.grid.height):
            floor[row].forwards = self.scan_row(row)
            floor[row].backwards = reverse_bits(floor[row].forwards)
        self.board.toggle(floor, self.grid.height)
        return 0

    cdef uint64_t scan_row(self, int row) except? 0 nogil:
        """Note a row's doors and exits, and return the cells that are open without a key."""
        cdef const uint8_t* cells = &self.grid.cells[self.grid.cell_at(row, 0)]
        cdef uint8_t is_open[64]
        cdef uint8_t is_special[64]
        cdef uint64_t inside = ~<uint64_t>0 >> 64 - self.grid.width
        cdef BitRow* doors
        cdef int column
        for column in range(64):
            is_open[column] = (cells[column] != WALL) & (cells[column] < DOOR)
            is_special[column] = (cells[column] == EXIT) | (cells[column] >= DOOR)
        cdef uint64_t special = pack_flags(is_special) & inside
        while special:
            column = lowest_bit(special)
            special &= special - 1
            if cells[column] == EXIT:
                self.targets.push(Target(row, column, self.grid.exit_point()))
            else:
                doors = &self.door_rows[name_of(cells[column]) * self.grid.height + row]
                doors[0] = BitRow(doors.forwards | bit(column), doors.backwards | bit(63 - column))
                self.doors |= bit(name_of(cells[column]))
                self.door_box = with_door(self.door_box, row, column)
        return pack_flags(is_open) & inside

    cdef int mark_reachable(self, uint64_t banned, PathInfo* paths) except -1 nogil:
        cdef uint64_t held = self.before_doors & ~banned, found
        cdef int walker, point
        while True:
            self.clear_paths(paths)
            for walker in range(self.grid.walkers):
                self.search(walker, ANY_POINT, held, paths)
            found = 0
            for point in range(self.grid.exit_point()):
                if paths[point].cost < FAR:
                    found |= self.grid.key_at(point)
            if not held:
                self.before_doors = found
            if not found & self.doors & ~banned & ~held:
                return 0
            held = found & ~banned

    cdef int find_paths(self, int source, uint64_t held, PathInfo* paths) except -1 nogil:
        self.clear_paths(paths)
        return self.search(source, ANY_POINT, held, paths)

    cdef int search(self, int source, int wanted, uint64_t held, PathInfo* paths) except -1 nogil:
        """Record the paths to one point, or to any, where they are shorter than those in `paths`."""
        cdef Target origin = self.targets[source], target
        cdef int layer = 0, index, count = 0
        self.set_doors(held & self.doors)
        self.pending.clear()
        cdef Pending* pending = self.pending.extend(self.targets.size)
        for index in range(self.targets.size):
            target = self.targets[index]
            if wanted == ANY_POINT or target.point == wanted:
                pending[count].cell = self.board.probe(target.row - origin.row, target.column - origin.column)
                pending[count].target = index
                count += 1
        self.board.begin(self.budget.meter, origin.row, origin.column)
        while True:
            for index in range(count - 1, -1, -1):
                if self.board.is_reached(layer, pending[index].cell):
                    self.record(origin, self.targets[pending[index].target], layer, paths)
                    count -= 1
                    pending[index] = pending[count]
            if not count or not self.board.advance(self.budget.meter):
                return self.budget.spend(4 + layer * (1 + self.targets.size // 16))
            layer += 1

    cdef inline void record(self, Target origin, Target target, int layer, PathInfo* paths) noexcept nogil:
        cdef int cost = abs(target.row - origin.row) + abs(target.column - origin.column) + 2 * layer
        cdef int via_door = distance_via_door(self.door_box, origin.row, origin.column, target.row, target.column)
        if cost < paths[target.point].cost:
            paths[target.point] = PathInfo(cost, 0, self.opened if via_door <= cost else 0, 0, 0)
            if target.point == self.grid.exit_point():
                self.nearest_exit = target

    cdef inline void set_doors(self, uint64_t opened) noexcept nogil:
        cdef uint64_t changed = opened ^ self.opened
        self.opened = opened
        while changed:
            self.board.toggle(&self.door_rows[lowest_bit(changed) * self.grid.height], self.grid.height)
            changed &= changed - 1

    cdef int trace(self, int source, int target, uint64_t held, Array[char]* route) except -1 nogil:
        """A neighbour comes before a cell if it is nearer to the source and in the same layer, or further and in the
        layer before. It can only be one layer off that, so the layer's parity tells."""
        self.clear_paths(self.scratch.data)
        self.search(source, target, held, self.scratch.data)
        cdef Target end = self.nearest_exit if target == self.grid.exit_point() else self.targets[target]
        cdef int down = end.row - self.targets[source].row, right = end.column - self.targets[source].column
        cdef int cost = self.scratch[target].cost, layer = (cost - abs(down) - abs(right)) // 2, step, direction
        cdef char* steps = route.extend(cost)
        for step in range(cost - 1, -1, -1):
            if self.board.is_reached(layer - (down <= 0), down - 1, right):
                direction, layer, down = DOWN, layer - (down <= 0), down - 1
            elif self.board.is_reached(layer - (down >= 0), down + 1, right):
                direction, layer, down = UP, layer - (down >= 0), down + 1
            elif self.board.is_reached(layer - (right <= 0), down, right - 1):
                direction, layer, right = RIGHT, layer - (right <= 0), right - 1
            else:
                direction, layer, right = LEFT, layer - (right >= 0), right + 1
            steps[step] = letter_of(direction)
        return 0

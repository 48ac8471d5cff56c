"""Reachability in linear time: all that a walker can reach, and some route if there is one.

One breadth-first flood sets locked doors aside, and resumes from them when it finds their keys. That is exact, because
keys only accumulate and every step can be undone.
"""

cdef enum:  # marks that replace a cell's code as the flood passes; they lie between EXIT and KEY
    ENTERED = 16  # plus the direction of the step into it
    ON_PATH = 8
    LOCKED = 32  # a door that is blocked, or a cell behind one
    MARKS = 60


cdef struct FloodEntry:
    int cell
    uint8_t code
    uint8_t walker
    uint8_t behind  # the name of the first locked door on the way here


cdef dict doors_by_target(const int* first_door):
    """The array has an entry for each name, and then one for the exit, which becomes -1."""
    cdef int index
    return {index if index < MAX_NAMES else -1: first_door[index] for index in range(MAX_NAMES + 1)
            if first_door[index] != NONE}


@cython.final
cdef class KeyReachability:
    """Floods until the level is won or nothing is left; if `exhaustive`, on past the winning cells.

    Keys of the name `avoided` can be entered, but the walk ends there.
    """

    cdef Budget budget
    cdef KeyGrid grid
    cdef uint64_t avoided, held
    cdef bint exhaustive, has_exit
    cdef readonly int64_t depth  # of the last waypoint: a lower bound, since no route reaches a cell before the flood
    cdef int64_t layers
    cdef Array[FloodEntry] current, following, blocked
    cdef Array[FloodEntry] waypoints  # the first key of each name, and the first exit, in the order of finding
    cdef Array[uint8_t] paths[MAX_WALKERS]  # directions from each start to where its walker stands
    cdef Array[char] steps

    def __init__(self, KeyGrid grid, *, int avoided=-1, bint exhaustive=False):
        self.grid = grid
        self.budget = grid.budget
        self.avoided = bit(avoided) if avoided >= 0 else 0
        self.exhaustive = exhaustive
        with nogil:
            self.flood()

    def close(self):
        """Free the cells now, since the search that shares the budget goes on."""
        self.grid.cells.close()

    @property
    def won(self):
        return self.is_won()

    cdef inline bint is_won(self) noexcept nogil:
        return self.held == self.grid.names if self.grid.wants_all else self.has_exit

    cdef int flood(self) except -1 nogil:
        cdef int walker, start, index
        self.grid.load()
        self.current.open(&self.budget.meter.arena)
        self.following.open(&self.budget.meter.arena)
        self.blocked.open(&self.budget.meter.arena)
        self.waypoints.open(&self.budget.meter.arena)
        for walker in range(self.grid.walkers):
            start = self.grid.starts[walker]
            self.following.push(FloodEntry(start, self.grid.cells[start], walker, 0))
            self.grid.cells[start] = ENTERED | ON_PATH
        while self.next_layer():
            for index in range(self.current.size):
                if self.is_won() and not self.exhaustive:
                    return 0
                self.visit(self.current[index])
        return 0

    cdef int next_layer(self) except -1 nogil:
        self.current.swap(self.following)
        self.following.clear()
        self.layers += 1
        self.budget.spend(self.current.size // 4 + 1)
        return self.current.size > 0

    cdef inline int visit(self, FloodEntry visit) except -1 nogil:
        if visit.code & DOOR:
            if lock_on(visit.code) & ~self.held:
                self.toggle_lock(visit.cell)
                self.blocked.push(visit)
                return 0
        elif key_in(visit.code) & self.avoided:
            return 0
        elif visit.code == EXIT:
            if not self.has_exit:
                self.waypoints.push(visit)
                self.depth = self.layers - 1
            self.has_exit = True
            return 0
        elif key_in(visit.code) & ~self.held:
            self.pick_up(visit)
        return self.enqueue_neighbours(visit, ENTERED)

    cdef inline void toggle_lock(self, int cell) noexcept nogil:
        self.grid.cells[cell] = self.grid.cells[cell] ^ LOCKED

    cdef inline int enqueue_neighbours(self, FloodEntry visit, uint8_t mark) except -1 nogil:
        cdef int direction, cell
        cdef uint8_t code
        for direction in range(4):
            cell = visit.cell + self.grid.steps[direction]
            code = self.grid.cells[cell]
            if code != WALL and (code >= KEY or not code & MARKS):
                self.grid.cells[cell] = mark | direction
                self.following.push(FloodEntry(cell, code, visit.walker, visit.behind))
        return 0

    cdef int pick_up(self, FloodEntry key) except -1 nogil:
        cdef int64_t index, kept = 0
        self.held |= key_in(key.code)
        self.waypoints.push(key)
        self.depth = self.layers - 1
        for index in range(self.blocked.size):
            if name_of(self.blocked[index].code) == name_of(key.code):
                self.toggle_lock(self.blocked[index].cell)
                self.following.push(self.blocked[index])
            else:
                self.blocked[kept] = self.blocked[index]
                kept += 1
        self.blocked.size = kept
        return self.budget.spend(kept // 16)

    def route(self):
        """A winning route: along the flood's tree to each waypoint in turn, whose doors the earlier ones opened."""
        cdef int index, walker = -1
        cdef int ends[MAX_WALKERS]
        cdef FloodEntry waypoint
        with nogil:
            self.steps.open(&self.budget.meter.arena)
            for index in range(self.grid.walkers):
                ends[index] = self.grid.starts[index]
                self.paths[index].open(&self.budget.meter.arena)
            for index in range(self.waypoints.size):
                waypoint = self.waypoints[index]
                if self.grid.walkers > 1 and waypoint.walker != walker:
                    self.steps.push(ord("1") + waypoint.walker)
                walker = waypoint.walker
                self.walk(&self.paths[walker], ends[walker], waypoint.cell)
                ends[walker] = waypoint.cell
        return self.steps.data[:self.steps.size].decode("ascii") if self.steps.size else ""

    cdef int walk(self, Array[uint8_t]* path, int cell, int target) except -1 nogil:
        """Go back along the walker's path to where the target's branch leaves it, and then out along that."""
        cdef uint8_t* cells = self.grid.cells.data
        cdef int fork = target, direction
        while not cells[fork] & ON_PATH:
            fork -= self.grid.steps[cells[fork] & 3]
        while cell != fork:
            direction = path.pop()
            cells[cell] ^= ON_PATH
            cell -= self.grid.steps[direction]
            self.steps.push(letter_of(direction ^ 1))
        cdef int64_t first = path.size, index
        while target != fork:
            path.push(cells[target] & 3)
            cells[target] |= ON_PATH
            target -= self.grid.steps[cells[target] & 3]
        reverse(path.data + first, path.data + path.size)
        for index in range(first, path.size):
            self.steps.push(letter_of(path[0][index]))
        return self.budget.spend(path.size // 8)

    def first_missing(self):
        """The lowest name that was not picked up. There must be one."""
        return lowest_bit(~self.held)

    def reached(self):
        """A byte for each cell of the level: 1 if a walker can enter it, else 0."""
        return self.grid.unpad(bytes([mark & ~15 == ENTERED for mark in range(256)]))

    def blocking_doors(self):
        """Flood on past the locked doors. For each name that lies beyond, and -1 for the exit: the first door."""
        cdef int first_door[MAX_NAMES + 1]
        cdef int index, target
        cdef FloodEntry visit
        with nogil:
            for index in range(MAX_NAMES + 1):
                first_door[index] = -1
            for index in range(self.blocked.size):
                visit = self.blocked[index]
                self.following.push(FloodEntry(visit.cell, visit.code, 0, name_of(visit.code)))
            while self.next_layer():
                for index in range(self.current.size):
                    visit = self.current[index]
                    if visit.code == EXIT or visit.code & KEY:
                        target = MAX_NAMES if visit.code == EXIT else name_of(visit.code)
                        first_door[target] = visit.behind if first_door[target] < 0 else first_door[target]
                    self.enqueue_neighbours(visit, LOCKED)
        return doors_by_target(first_door)

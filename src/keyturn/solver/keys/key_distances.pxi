"""Distances between a level's points, and the precedences among its keys.

A relaxed path is a shortest path with every obtainable key in hand. No true path is shorter, so the heuristics measure
along these. The required names, which every route picks up, are landmarks in the sense of planning.
"""

cdef int SEARCHES_BEFORE_DOORLESS = 4  # from one source; the extra search then adds a quarter at most


cdef struct PointBlock:  # 64 points, with a bit for each
    uint64_t keys[MAX_NAMES]  # those that give each name
    uint64_t after[MAX_NAMES]  # those that it must come before


cdef inline void add_to_each(uint64_t* sets, uint64_t chosen, uint64_t members) noexcept nogil:
    """`chosen` has a bit for each of the sets, here and below."""
    while chosen:
        sets[lowest_bit(chosen)] |= members
        chosen &= chosen - 1


cdef inline uint64_t union_of(const uint64_t* sets, uint64_t chosen) noexcept nogil:
    cdef uint64_t members = 0
    while chosen:
        members |= sets[lowest_bit(chosen)]
        chosen &= chosen - 1
    return members


@cython.final
@cython.no_gc
cdef class KeyDistances:
    cdef Budget budget
    cdef KeyGrid grid
    cdef Pathfinder pathfinder
    cdef int exit  # the number of points, and the index that stands for the exits
    cdef uint64_t obtainable, required  # the names that some route picks up, and those that every winning one does
    cdef Array[uint64_t] keys  # for each point, the name that it gives; none if it is unreachable
    cdef Array[uint64_t] before  # for each point, names that every route to it has picked up
    cdef uint64_t before_name[MAX_NAMES]  # the same, for the first key of a name
    cdef Array[PointBlock] blocks  # `keys` and `before`, by name
    cdef uint64_t exclusive[MAX_WALKERS]  # required names that only this walker, alone in its region, can fetch
    cdef Array[PathInfo] relaxed  # from each point to each, with every obtainable key in hand
    cdef Array[int64_t] search_counts  # for each point, the searches from it that `paths_from` has needed
    cdef Array[PathInfo] scratch
    cdef Array[int] candidates  # the points that may come next, as `list_candidates` found them

    def __init__(self, Pathfinder pathfinder):
        self.pathfinder = pathfinder
        self.grid = pathfinder.grid
        self.budget = pathfinder.budget

    cdef int find_precedences(self) except -1 nogil:
        """Return whether the level can be won and, if so, find the names that must come before each point.

        Keys only accumulate and steps can be undone, so one exploration that takes every key finds all that any route
        can reach. What it misses when one name is banned, no route reaches without that name.
        """
        cdef int point, name
        self.exit = self.grid.exit_point()
        self.scratch.open(&self.budget.meter.arena, self.exit + 1)
        self.keys.open(&self.budget.meter.arena, self.exit)
        self.before.open(&self.budget.meter.arena, self.exit + 1)
        self.pathfinder.mark_reachable(0, self.scratch.data)
        for point in range(self.exit):
            self.keys[point] = self.grid.key_at(point) if self.scratch[point].cost < FAR else 0
            self.obtainable |= self.keys[point]
        if self.obtainable != self.grid.names if self.grid.wants_all else self.scratch[self.exit].cost == FAR:
            return False
        self.pathfinder.find_predecessors(self.obtainable, self.before.data, self.scratch.data)
        for name in range(MAX_NAMES):
            self.before_name[name] = self.obtainable
        self.blocks.open(&self.budget.meter.arena, (self.exit + 63) >> 6)
        for point in range(self.exit):
            if self.keys[point]:
                self.blocks[point >> 6].keys[lowest_bit(self.keys[point])] |= bit(point & 63)
                add_to_each(self.blocks[point >> 6].after, self.before[point], bit(point & 63))
                self.before_name[lowest_bit(self.keys[point])] &= self.before[point]
        self.required = self.grid.names if self.grid.wants_all else self.before[self.exit]
        return True

    cdef int measure_relaxed_paths(self) except -1 nogil:
        cdef int point
        self.relaxed.open(&self.budget.meter.arena, <int64_t>self.exit * (self.exit + 1))
        self.candidates.open(&self.budget.meter.arena, self.exit + 1)
        self.search_counts.open(&self.budget.meter.arena, self.exit)
        for point in range(self.exit):
            self.pathfinder.find_paths(point, self.obtainable, self.relaxed_from(point))
            self.budget.spend(self.exit // 8)
            if point == 0 and not self.grid.wants_all:
                self.budget.bounds.raise_lower(self.relaxed_from(0)[self.exit].cost)
        self.find_exclusive_names()
        return 0

    cdef void find_exclusive_names(self) noexcept nogil:
        cdef int walker, other, point
        for walker in range(self.grid.walkers):
            self.exclusive[walker] = self.required
            for other in range(self.grid.walkers):
                if other == walker:
                    continue
                # Walkers in one region reach the same keys, so neither is left with any.
                for point in range(self.exit):
                    if self.relaxed_from(other)[point].cost < FAR:
                        self.exclusive[walker] &= ~self.keys[point]

    cdef uint64_t predecessors_of(self, uint64_t names) noexcept nogil:
        """The names that must be picked up before one of these."""
        return union_of(self.before_name, names)

    cdef void list_candidates(self, uint64_t held) noexcept nogil:
        """A successor is a new key or the exit, whose predecessors are all held."""
        cdef int* candidates = self.candidates.data
        cdef const PointBlock* block
        cdef uint64_t missing, points, barred
        cdef Py_ssize_t index, count = 0
        for index in range(self.blocks.size):
            block, missing, points, barred = &self.blocks[index], self.obtainable & ~held, 0, 0
            while missing:
                points |= block.keys[lowest_bit(missing)]
                barred |= block.after[lowest_bit(missing)]
                missing &= missing - 1
            points &= ~barred
            while points:
                candidates[count] = 64 * index + lowest_bit(points)
                points, count = points & points - 1, count + 1
        candidates[count] = self.exit
        self.candidates.size = count + (not self.grid.wants_all and not self.required & ~held)

    cdef PathInfo* paths_from(self, int source, uint64_t held) except NULL nogil:
        """Shortest paths with the keys in hand, to all the candidates. Valid until the next call."""
        cdef PathInfo* relaxed = self.relaxed_from(source)
        cdef int point
        if self.relaxed_paths_are_open(source, held):
            return relaxed
        # `BitboardBfs` seldom knows which doors a path crosses. A search with all doors shut finds the paths that
        # cross none, and is worth making for a source that is searched from often.
        self.search_counts[source] += 1
        if self.search_counts[source] == SEARCHES_BEFORE_DOORLESS:
            self.pathfinder.find_paths(source, 0, self.scratch.data)
            for point in range(self.exit + 1):
                if self.scratch[point].cost == relaxed[point].cost:
                    relaxed[point] = self.scratch[point]
            if self.relaxed_paths_are_open(source, held):
                return relaxed
        self.pathfinder.find_paths(source, held, self.scratch.data)
        return self.scratch.data

    cdef bint relaxed_paths_are_open(self, int source, uint64_t held) noexcept nogil:
        """No path is shorter than a relaxed one, so a relaxed path that the keys in hand open is a shortest path."""
        cdef PathInfo* relaxed = self.relaxed_from(source)
        cdef int index
        for index in range(self.candidates.size):
            if relaxed[self.candidates[index]].needs & ~held:
                return False
        return True

    cdef inline uint64_t possible_last(self, uint64_t names) noexcept nogil:
        return names & ~self.predecessors_of(names)

    cdef inline PathInfo* relaxed_from(self, int source) noexcept nogil:
        return &self.relaxed[<int64_t>source * (self.exit + 1)]

    cdef inline int to_end(self, int point) noexcept nogil:
        """The relaxed distance that is left once every required name is held."""
        return 0 if self.grid.wants_all else self.relaxed_from(point)[self.exit].cost

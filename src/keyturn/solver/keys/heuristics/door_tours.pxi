"""The heuristic for hard mazes: the Held-Karp tour of some chosen names, in which their doors stay shut until opened.

It is a pattern database. Admissible: a route is still a route if the other names count as held from the outset, so the
shortest such tour is no longer. Where a maze has cycles, a shut door forces a detour without forbidding anything, and
neither precedences nor relaxed paths see that.

The tour never enters a cul-de-sac that holds only other keys, so the walks into those are added to it.

A row of the table is one short run of Dijkstra's algorithm over the open doors of the `DoorGraph`.
"""

cdef enum:
    MAX_DOOR_TOUR_NAMES = 22  # the index of rows has an entry for every set of names
    INDEX_ENTRIES_PER_ROW = 16  # precedences rule out most sets, so the index may be this much larger than the table
    MAX_TRIAL_ROWS = 40_000  # computed to choose one name; without a cap, choosing takes longer than the search


cdef struct TourNode:  # sets of names are renumbered to the chosen ones
    uint64_t neighbours  # a bit for each node
    int name  # that a point gives
    int needs  # the names that come before a point, or before a door is open


@cython.final
@cython.no_gc
cdef class DoorTourHeuristic(KeyHeuristic):
    """Its names are chosen to raise the estimate of one sample state, but it is admissible in every state."""

    cdef CulDeSacPruning cul_de_sacs
    cdef int sample_point
    cdef uint64_t sample_held
    cdef DoorGraph graph
    cdef int points, nodes, width  # the graph's; a row is computed for all nodes, and stored for the points
    cdef int64_t gains[MAX_NAMES]  # what each name added to the sample's estimate, when it was last tried

    cdef uint64_t chosen
    cdef TourNode links[MAX_NODES]
    cdef uint64_t keys, doors  # the nodes of the chosen names
    cdef Array[int] between  # as the graph's `direct`, but through the doors that no chosen name shuts
    cdef Array[Bridge] side_trips
    cdef Array[int] row_numbers  # for each set of names left; 0 until its row is computed
    cdef Array[int] lengths  # the rows, of which row 0 is for no names left

    def __init__(self, DoorGraph graph, int sample_point, uint64_t sample_held):
        super().__init__(graph.cul_de_sacs.distances)
        self.graph, self.cul_de_sacs = graph, graph.cul_de_sacs
        self.points, self.nodes, self.width = graph.points, graph.nodes, graph.width
        self.sample_point, self.sample_held = sample_point, sample_held

    cdef int prepare(self, int64_t rows) except -1 nogil:
        """Choose names until the table has about so many rows. A name may double them."""
        cdef int64_t estimate = self.build(0)
        cdef int name
        for name in range(MAX_NAMES):
            self.gains[name] = FAR
        while (self.unchosen() and count_bits(self.chosen) < MAX_DOOR_TOUR_NAMES
               and 2 * self.rows() <= rows and self.row_numbers.size <= INDEX_ENTRIES_PER_ROW * rows):
            estimate = self.choose_another(estimate, min(rows // 4, MAX_TRIAL_ROWS))
        return 0

    cdef inline uint64_t unchosen(self) noexcept nogil:
        return self.distances.required & ~self.sample_held & ~self.chosen

    cdef int64_t choose_another(self, int64_t estimate, int64_t effort) except -1 nogil:
        """Lazy greedy selection: try the names that gained most before, for `effort` rows, and keep the best."""
        cdef uint64_t chosen = self.chosen, untried = self.unchosen()
        cdef int best = NONE, name = NONE
        while untried and (effort > 0 or best == NONE):
            name = self.highest_gain(untried)
            untried ^= bit(name)
            self.gains[name] = self.build(chosen | bit(name)) - estimate
            effort -= self.rows()
            if best == NONE or self.gains[name] > self.gains[best]:
                best = name
        return estimate + self.gains[best] if best == name else self.build(chosen | bit(best))

    cdef int highest_gain(self, uint64_t names) noexcept nogil:
        cdef int best = lowest_bit(names)
        while names:
            if self.gains[lowest_bit(names)] > self.gains[best]:
                best = lowest_bit(names)
            names &= names - 1
        return best

    cdef int64_t build(self, uint64_t chosen) except -1 nogil:
        """Fill the table for some names, and return the sample's estimate."""
        cdef int point
        self.chosen = chosen
        self.link_nodes()
        self.find_side_trips()
        self.row_numbers.open(&self.budget.meter.arena, 1 << count_bits(chosen))
        self.lengths.open(&self.budget.meter.arena, self.points)
        for point in range(self.points):
            self.lengths[point] = self.distances.to_end(point)
        return self.estimate(&self.sample_point, self.sample_held)

    cdef inline int64_t rows(self) noexcept nogil:
        return self.lengths.size // self.points

    cdef int link_nodes(self) except -1 nogil:
        cdef uint64_t lock
        cdef int node, other
        self.keys = self.doors = 0
        self.between.open(&self.budget.meter.arena, self.graph.direct.size)
        memcpy(self.between.data, self.graph.direct.data, self.graph.direct.size * sizeof(int))
        for node in range(self.points):
            self.links[node].name = self.renumber(self.distances.keys[node])
            self.links[node].needs = self.renumber(self.distances.before[node])
            self.keys |= <uint64_t>(self.links[node].name != 0) << node
        for node in range(self.points, self.nodes):
            lock = self.graph.locks[node]
            self.links[node].needs = self.renumber(lock | self.distances.predecessors_of(lock))
            if self.links[node].needs:
                self.doors |= bit(node)
                continue
            for other in range(self.nodes):  # always open, so one step of Floyd and Warshall's algorithm removes it
                if other != node:
                    relax_through(self.budget.meter, self.between.data, self.width, bit(node),
                                  &self.between[other * self.width])
        for node in range(self.nodes):
            self.links[node].neighbours = 0
            for other in range(self.nodes):
                self.links[node].neighbours |= <uint64_t>(self.between[node * self.width + other] < FAR) << other
        return self.budget.spend(self.nodes)

    cdef int find_side_trips(self) except -1 nogil:
        """The bridges that the tour has no reason to cross, and that lead to the only key of a required name."""
        cdef uint64_t toured = self.keys | bit(self.distances.exit)
        cdef Bridge bridge
        cdef int index
        self.side_trips.open(&self.budget.meter.arena)
        for index in range(self.cul_de_sacs.bridges.size):
            bridge = self.cul_de_sacs.bridges[index]
            bridge.names &= self.cul_de_sacs.single
            bridge.cost *= 1 if self.distances.grid.wants_all else 2  # a route to an exit must come back
            if bridge.names and not bridge.beyond & toured:
                self.side_trips.push(bridge)
        return 0

    cdef int64_t estimate(self, const int* points, uint64_t held) except -1 nogil:
        cdef int64_t total = self.tour(points[0], self.renumber(~held))
        cdef int index
        for index in range(self.side_trips.size):
            if self.side_trips[index].names & ~held and not self.side_trips[index].beyond & bit(points[0]):
                total += self.side_trips[index].cost
        return total

    cdef inline int renumber(self, uint64_t names) noexcept nogil:
        return extract_bits(names, self.chosen)

    cdef inline int tour(self, int point, int left) except -1 nogil:
        if left and not self.row_numbers[left]:
            self.compute_row(left)
        return self.lengths[<int64_t>self.row_numbers[left] * self.points + point]

    cdef int compute_row(self, int left) except -1 nogil:
        cdef FirstLeg legs[MAX_NODES]
        cdef int firsts[MAX_NODES]
        cdef int row[MAX_NODES]
        cdef uint64_t reached = self.links[0].neighbours, opened = 0, tried = 0, rest
        cdef int node, index, count = 0
        # Steps can be undone, so the walker is somewhere that can be reached from the start.
        while reached & self.doors & ~tried:
            node = lowest_bit(reached & self.doors & ~tried)
            tried |= bit(node)
            if not self.links[node].needs & left:
                opened |= bit(node)
                reached |= self.links[node].neighbours
        rest = reached & self.keys
        while rest:
            node = lowest_bit(rest)
            rest &= rest - 1
            if self.links[node].name & left and not self.links[node].needs & left:
                prefetch(&self.row_numbers[left ^ self.links[node].name])
                firsts[count] = node
                count += 1
        for index in range(count):
            node = firsts[index]
            legs[index] = FirstLeg(&self.between[node * self.width], self.tour(node, left ^ self.links[node].name))
        min_plus(self.budget.meter, legs, count, FAR, row, self.width)
        relax_through(self.budget.meter, self.between.data, self.width, opened, row)
        self.row_numbers[left] = self.rows()
        memcpy(self.lengths.extend(self.points), row, self.points * sizeof(int))
        return self.budget.spend(4)

"""The maze reduced to nodes, which are its points and the doors on its cycles. All tables of door tours share it."""

cdef enum:
    MAX_NODES = 64  # a set of nodes is one word; further doors count as open


@cython.final
cdef class DoorGraph:
    cdef Budget budget
    cdef CulDeSacPruning cul_de_sacs
    cdef ContractedMaze* maze
    cdef Forest* forest
    cdef int points, nodes  # the points come first
    cdef int junctions[MAX_NODES]
    cdef uint64_t locks[MAX_NODES]  # the name that each door asks for
    cdef int width  # of a row of distances
    cdef Array[int] direct  # the distances between nodes, crossing no other door that is a node
    cdef Array[int] costs
    cdef Buckets open_list

    def __init__(self, CulDeSacPruning cul_de_sacs):
        self.cul_de_sacs = cul_de_sacs
        self.budget = cul_de_sacs.budget

    cdef int measure(self) except -1 nogil:
        """Return whether there is one walker, and a door on a cycle. Doors in cul-de-sacs only make precedences."""
        cdef uint64_t lock
        cdef int index
        if not self.cul_de_sacs.ready or self.cul_de_sacs.distances.grid.walkers > 1:
            return False
        self.maze, self.forest = &self.cul_de_sacs.graph.paths.maze, &self.cul_de_sacs.graph.paths.forest
        self.points = self.nodes = self.cul_de_sacs.distances.exit
        for index in range(self.points):
            self.junctions[index] = self.maze.junction_of_point[index]
        for index in range(self.maze.count):
            lock = lock_on(self.maze.codes[index]) & self.cul_de_sacs.distances.obtainable
            if lock and self.forest.is_in_core(index) and self.nodes < MAX_NODES:
                self.junctions[self.nodes], self.locks[self.nodes] = index, lock
                self.nodes += 1
        if self.nodes == self.points:
            return False
        self.width = (self.nodes + ROW_STEP - 1) // ROW_STEP * ROW_STEP
        self.direct.open(&self.budget.meter.arena, self.nodes * self.width)
        self.direct.fill(FAR)
        self.costs.open(&self.budget.meter.arena, self.maze.count)
        for index in range(self.nodes):
            self.measure_from(index)
        return True

    cdef int measure_from(self, int source) except -1 nogil:
        """Dijkstra's algorithm on the junctions. It enters the doors that are nodes, but does not leave them."""
        cdef const uint8_t* codes = self.maze.codes.data
        cdef uint64_t obtainable = self.cul_de_sacs.distances.obtainable
        cdef int junction, index, cost, target, further, last_door = self.junctions[self.nodes - 1]
        self.costs.fill(FAR)
        self.costs[self.junctions[source]] = 0
        self.open_list.open(&self.budget.meter.arena)
        self.open_list.push(0, self.junctions[source])
        while not self.open_list.empty():
            junction = self.open_list.pop()
            cost = self.open_list.priority
            if cost > self.costs[junction]:
                continue
            if cost and lock_on(codes[junction]) and self.forest.is_in_core(junction) and junction <= last_door:
                continue
            for index in range(4 * junction, 4 * junction + 4):
                target, further = self.maze.edges[index].target, cost + self.maze.edges[index].cost()
                if further < self.costs[target] and not lock_on(codes[target]) & ~obtainable:
                    self.costs[target] = further
                    self.open_list.push(further, target)
            self.budget.spend(1)
        for index in range(self.nodes):
            self.direct[source * self.width + index] = self.costs[self.junctions[index]]
        return 0

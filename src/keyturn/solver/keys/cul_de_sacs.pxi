"""The tree of a maze's cul-de-sacs, and a dominance rule that prunes most orders of visiting them.

A cul-de-sac is a part of the maze that has no cycle, and that one corridor, its bridge, joins to the rest.

It is clearable if its keys are all required, and each door in it is open or lies behind its own key. Fetching the keys
costs the same at any time, and having them sooner never hurts. So some shortest route clears it the first time that it
passes its entrance, unless the route ends in it. A leg may pass an entrance in its source's tree, in its target's, or
on its way through the core. Several cul-de-sacs at one fork are cleared in the order of their bridges, which breaks the
symmetry.
"""

cdef enum:
    BRIDGE_WORDS = 2  # enough for the bridges to 64 points; only exits can make more, which then prune nothing


cdef struct Bridge:  # the corridor into a cul-de-sac
    uint64_t beyond  # the points
    uint64_t names  # of the keys beyond
    uint64_t needs  # names of the doors in it that do not lie behind their own key
    int cost
    int fork  # the node of the forest from which it leaves

cdef struct BridgeSet:
    uint64_t words[BRIDGE_WORDS]

cdef struct NameBridges:
    BridgeSet wanted  # those beyond which a key of the name lies
    BridgeSet barred  # those that are not clearable while the name is missing

cdef struct ClearableCulDeSac:  # a cul-de-sac whose keys are all required, and can all be fetched now
    uint64_t passed_by  # the points to which every path leads past its entrance
    uint64_t skirted_as  # if it hangs from the core: the bits that a path through its fork has in `skirts`
    uint64_t names


cdef inline void add_bridge(BridgeSet* bridges, int index) noexcept nogil:
    if index < 64 * BRIDGE_WORDS:
        bridges.words[index >> 6] |= bit(index & 63)


@cython.final
@cython.no_gc
cdef class CulDeSacPruning:
    cdef Budget budget
    cdef KeyDistances distances
    cdef JunctionGraph graph
    cdef bint ready
    cdef uint64_t single  # required names that have one key, and one walker to fetch it
    cdef Array[Bridge] bridges  # those of one fork are together
    cdef Array[BridgeSet] to_point  # the bridges beyond which each lies
    cdef Array[NameBridges] of_name
    cdef BridgeSet of_walker[MAX_WALKERS]  # the bridges to the keys that only it can fetch
    cdef uint64_t last  # the names at which some walker may end, if the bridge tree is in use
    cdef Array[ClearableCulDeSac] clearable  # those with such a name
    cdef uint64_t passed_by, skirted_as  # of all the others together

    def __init__(self, KeyDistances distances):
        self.distances = distances
        self.budget = distances.budget
        self.graph = distances.pathfinder if isinstance(distances.pathfinder, JunctionGraph) else None

    cdef int prepare(self) except -1 nogil:
        if self.graph is None or self.distances.exit >= 64:
            return 0
        self.find_single_names()
        self.list_bridges()
        self.index_bridges()
        self.clearable.open(&self.budget.meter.arena)
        self.ready = True
        return 0

    cdef void find_single_names(self) noexcept nogil:
        cdef uint64_t seen = 0, repeated = 0
        cdef int index
        for index in range(self.distances.exit):
            repeated |= seen & self.distances.keys[index]
            seen |= self.distances.keys[index]
        for index in range(self.distances.grid.walkers):
            self.single |= self.distances.exclusive[index] & ~repeated

    cdef int list_bridges(self) except -1 nogil:
        """Corridors with the same points beyond them, as before and after a door, make one bridge."""
        cdef Array[TreeNode]* nodes = &self.graph.paths.forest.nodes
        cdef Array[int] bridge_to  # each node
        cdef const TreeNode* node
        cdef int index
        self.bridges.open(&self.budget.meter.arena)
        bridge_to.open(&self.budget.meter.arena, nodes.size)
        for index in range(nodes.size):
            node, bridge_to[index] = &nodes[0][index], NONE
            if node.parent == NONE or node.below | node.own == bit(self.distances.exit):
                continue
            bridge_to[index] = bridge_to[node.parent]
            if bridge_to[index] == NONE or self.bridges[bridge_to[index]].beyond != node.below | node.own:
                bridge_to[index] = self.bridges.size
                self.bridges.push(Bridge(node.below | node.own, 0, node.needs, 0, node.parent))
            self.bridges[bridge_to[index]].cost += node.from_parent.cost
        bridge_to.close()
        return self.budget.spend(nodes.size // 8)

    cdef int index_bridges(self) except -1 nogil:
        cdef uint64_t rest
        cdef int index, point, walker
        self.to_point.open(&self.budget.meter.arena, self.distances.exit + 1)
        self.of_name.open(&self.budget.meter.arena, count_bits(self.distances.grid.names))
        for index in range(self.bridges.size):
            rest = self.bridges[index].beyond
            while rest:
                point = lowest_bit(rest)
                rest &= rest - 1
                if point < self.distances.exit:
                    self.bridges[index].names |= self.distances.keys[point]
                add_bridge(&self.to_point[point], index)
            rest = self.bridges[index].needs | self.bridges[index].names & ~self.single
            while rest:
                add_bridge(&self.of_name[lowest_bit(rest)].barred, index)
                rest &= rest - 1
            for walker in range(self.distances.grid.walkers):
                if self.bridges[index].names & self.distances.exclusive[walker]:
                    add_bridge(&self.of_walker[walker], index)
        for point in range(self.distances.exit):
            if self.distances.keys[point] & self.single:
                self.of_name[lowest_bit(self.distances.keys[point])].wanted = self.to_point[point]
        return 0

    cdef int find_clearable(self, int walker, int source, uint64_t held) except -1 nogil:
        cdef uint64_t found, barred, rest, skirted_as, through = 0
        cdef int word, name, fork = NONE
        cdef const Bridge* bridge
        cdef const TreeNode* node
        self.clearable.clear()
        self.passed_by = self.skirted_as = 0
        if self.distances.candidates.size < 2:
            return 0
        for word in range(min((self.bridges.size + 63) >> 6, BRIDGE_WORDS)):
            found, rest = 0, self.distances.grid.names & ~held
            barred = self.to_point[source].words[word] | self.to_point[self.distances.exit].words[word]
            while rest:
                name = lowest_bit(rest)
                rest &= rest - 1
                found |= self.of_name[name].wanted.words[word]
                barred |= self.of_name[name].barred.words[word]
            found &= ~barred & self.of_walker[walker].words[word]
            while found:
                bridge = &self.bridges[64 * word + lowest_bit(found)]
                found &= found - 1
                node = &self.graph.paths.forest.nodes[bridge.fork]
                if bridge.fork != fork:
                    fork, through = bridge.fork, self.points_past(node, source)
                through &= ~bridge.beyond
                skirted_as = node.below if node.parent == NONE else 0
                if bridge.names & self.last:
                    self.clearable.push(ClearableCulDeSac(through, skirted_as, bridge.names))
                else:
                    self.passed_by, self.skirted_as = self.passed_by | through, self.skirted_as | skirted_as
        return 0

    cdef inline uint64_t points_past(self, const TreeNode* fork, int source) noexcept nogil:
        """The points to which every path from a source leads past a fork."""
        cdef const TreeNode* nodes = self.graph.paths.forest.nodes.data
        cdef const TreeNode* child = nodes + fork.first_child
        if not fork.below & bit(source):
            return ~fork.own if fork.own & bit(source) else fork.below
        while not (child.below | child.own) & bit(source):
            child += 1
        return ~(fork.own | child.below | child.own)

    cdef bint bridges_outweigh_cycles(self) noexcept nogil:
        cdef int64_t length = 0
        cdef int index
        for index in range(self.bridges.size):
            length += self.bridges[index].cost
        return 2 * length > self.graph.paths.maze.length

    cdef inline uint64_t endings_after(self, int target, const PathInfo* path) noexcept nogil:
        """The names at which the walker may end if it goes to `target` next, past cul-de-sacs that it could clear."""
        cdef uint64_t names = ~<uint64_t>0
        cdef int index
        if self.passed_by & bit(target) or self.skirted_as & path.skirts:
            return 0
        for index in range(self.clearable.size):
            if self.clearable[index].passed_by & bit(target) or self.clearable[index].skirted_as & path.skirts:
                names &= self.clearable[index].names
        return names

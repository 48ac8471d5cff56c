"""A bound for collecting every key in a maze of dead ends.

A corridor that alone joins two parts of the maze is walked if a walker has business on both sides: twice, unless the
walker's last key lies on the other side from where it stands. So the bound is twice the tree that joins the walker to
its keys, less what ending at the best last key saves.
"""

cimport cython
from libc.stdint cimport int64_t, uint64_t

from keyturn.solver.keys.bound cimport Bound
from keyturn.solver.keys.corridors cimport Corridors
from keyturn.solver.keys.grid cimport MAX_NAMES, MAX_WALKERS
from keyturn.solver.native cimport FAR, Array, bit, lowest_bit


cdef struct Bridge:
    uint64_t beyond  # the spots on one side
    int cost

cdef struct Twig:  # a junction, while dead ends are pulled in
    uint64_t beyond
    int edges  # that are left
    int bridge  # the last that was pulled into it, or -1


@cython.final
cdef class BranchBound(Bound):
    cdef Corridors corridors
    cdef Array[Bridge] bridges
    cdef Array[Twig] twigs
    cdef uint64_t anchors[MAX_WALKERS]  # names that have one key, which only this walker can fetch
    cdef uint64_t last[MAX_WALKERS]  # those that can be its last
    cdef int spot_of[MAX_NAMES]
    cdef Array[int] savings  # for each spot and each name, by ending at that name
    cdef uint64_t cached_spots[MAX_WALKERS]  # the successors of a state all ask for the same trees
    cdef int64_t cached_tree[MAX_WALKERS]

    def __init__(self, atlas):
        super().__init__(atlas)
        self.corridors = self.atlas.terrain if isinstance(self.atlas.terrain, Corridors) else None

    cdef int prepare(self, int64_t _effort) except -1 nogil:
        if self.corridors is None or not self.atlas.grid.wants_all or self.atlas.exit > 64:
            return False
        cdef uint64_t anchored = self.find_anchors()
        cdef int64_t in_bridges = self.find_bridges(), in_all = 0
        cdef int edge
        self.find_savings()
        for edge in range(self.corridors.edges.size):
            in_all += self.corridors.edges[edge].cost
        self.ready = True
        return anchored == self.atlas.required and 4 * in_bridges > in_all  # each edge is listed from both ends

    cdef uint64_t find_anchors(self) noexcept nogil:
        cdef uint64_t seen = 0, repeated = 0, anchored = 0
        cdef int spot, walker
        for spot in range(self.atlas.exit):
            if self.atlas.keys[spot]:
                repeated |= seen & self.atlas.keys[spot]
                seen |= self.atlas.keys[spot]
                self.spot_of[lowest_bit(self.atlas.keys[spot])] = spot
        for walker in range(self.atlas.grid.walkers):
            self.anchors[walker] = self.atlas.own[walker] & ~repeated
            self.last[walker] = self.atlas.possible_last(self.anchors[walker])
            anchored |= self.anchors[walker]
        return anchored

    cdef int64_t find_bridges(self) except -1 nogil:
        """Pull in dead ends from their tips until only loops are left, and return their total length."""
        cdef int tip, junction, spot
        cdef int64_t total = 0
        self.bridges.open(&self.budget.arena)
        self.twigs.open(&self.budget.arena, self.corridors.visits.size)
        for junction in range(self.twigs.size):
            spot = self.corridors.junctions[junction].spot
            self.twigs[junction] = Twig(bit(spot) if spot >= 0 else 0, self.first_edge(junction + 1), -1)
            self.twigs[junction].edges -= self.first_edge(junction)
        for tip in range(self.twigs.size):
            junction = tip
            while self.twigs[junction].edges == 1:
                junction = self.pull_in(junction)
            self.budget.spend(1)
        self.twigs.close()
        for tip in range(self.bridges.size):
            total += self.bridges[tip].cost
        return total

    cdef inline int first_edge(self, int junction) noexcept nogil:
        return self.corridors.junctions[junction].first_edge

    cdef int pull_in(self, int junction) except -1 nogil:
        """Make a bridge of a junction's one remaining edge, and return the junction at its other end."""
        cdef Twig* twig = &self.twigs[junction]
        cdef int edge = self.first_edge(junction)
        while self.twigs[self.corridors.edges[edge].target].edges == 0:
            edge += 1
        if twig.bridge < 0 or self.bridges[twig.bridge].beyond != twig.beyond:  # else the same bridge goes on
            twig.bridge = self.bridges.size
            self.bridges.push(Bridge(twig.beyond, 0))
        self.bridges[twig.bridge].cost += self.corridors.edges[edge].cost
        twig.edges = 0
        cdef Twig* stem = &self.twigs[self.corridors.edges[edge].target]
        stem[0] = Twig(stem.beyond | twig.beyond, stem.edges - 1, twig.bridge)
        return self.corridors.edges[edge].target

    cdef int find_savings(self) except -1 nogil:
        """Bridges on the way to the last key are walked once; the rest of that way is walked too, and costs extra."""
        cdef uint64_t rest
        cdef int walker, spot, name, whole
        self.savings.open(&self.budget.arena, self.atlas.exit * MAX_NAMES)
        for walker in range(self.atlas.grid.walkers):
            rest = self.last[walker]
            while rest:
                name = lowest_bit(rest)
                rest &= rest - 1
                for spot in range(self.atlas.exit):
                    whole = self.atlas.free_from(spot)[self.spot_of[name]].cost
                    if whole < FAR:
                        self.savings[spot * MAX_NAMES + name] = 2 * self.tree(bit(spot) | bit(self.spot_of[name])) - whole
        return 0

    cdef inline int64_t tree(self, uint64_t spots) noexcept nogil:
        """The length of the bridges that have some of the spots on each side."""
        cdef int64_t length = 0
        cdef uint64_t beyond
        cdef int index
        for index in range(self.bridges.size):
            beyond = self.bridges[index].beyond & spots
            length += self.bridges[index].cost * ((beyond != 0) & (beyond != spots))
        return length

    cdef int64_t estimate(self, const int* spots, uint64_t held) except -1 nogil:
        cdef int64_t total = 0
        cdef int walker
        for walker in range(self.atlas.grid.walkers):
            if self.anchors[walker] & ~held:
                total += self.walk(walker, spots[walker], self.anchors[walker] & ~held)
        return total

    cdef inline int64_t walk(self, int walker, int spot, uint64_t left) noexcept nogil:
        cdef uint64_t business = bit(spot), rest = left
        cdef int saving = -FAR
        while rest:
            business |= bit(self.spot_of[lowest_bit(rest)])
            rest &= rest - 1
        if business != self.cached_spots[walker]:
            self.cached_spots[walker], self.cached_tree[walker] = business, self.tree(business)
        rest = left & self.last[walker]  # never empty: what waits for a name that is left is itself left
        while rest:
            saving = max(saving, self.savings[spot * MAX_NAMES + lowest_bit(rest)])
            rest &= rest - 1
        return 2 * self.cached_tree[walker] - saving

"""The heuristic for collecting every key in a maze of cul-de-sacs: count the crossings of each bridge.

A bridge is a corridor that alone joins two parts of the maze. Admissible: a walker must cross each bridge that has one
of its keys on the far side, and cross back unless its last key is there. So the estimate is twice the tree of bridges
that joins the walker to its keys, less what ending at the best last key saves. A name counts only if it has one key,
which only one walker can fetch, so the walkers' estimates add up.

Precedences force more crossings. If a key beyond a bridge must follow one on this side, which must follow one beyond,
the bridge is crossed at least three times; and so on for longer chains.
"""

cdef enum:  # leaving out forced crossings only lowers the estimate
    MAX_CROSSINGS = 8  # that are counted for one bridge
    RECROSSING_WORDS = 32  # of 64 recrossings each


# A recrossing is two more crossings of a bridge. A route must make them if it starts on a given side, ends on a given
# side, and has one of some names left. This holds 64 of them, with a bit for each.
cdef struct Recrossings:
    int count
    int costs[64]
    uint64_t from_outside  # those for routes that start on the side of the core
    uint64_t of_bridges_to[64]  # for each point, those of the bridges beyond which it lies
    uint64_t forced_by[MAX_NAMES]
    uint64_t ending_at[MAX_NAMES]

cdef struct WalkerMemo:  # the successors of a state all ask for the same tree, and move only one walker
    uint64_t left, left_points
    uint64_t terminals
    BridgeSet bridges  # of their tree
    int64_t tree
    int point
    uint64_t endings
    int64_t estimate


cdef inline int64_t sum_of(const int* costs, uint64_t chosen) noexcept nogil:
    cdef int64_t total = 0
    while chosen:
        total += costs[lowest_bit(chosen)]
        chosen &= chosen - 1
    return total


@cython.final
@cython.no_gc
cdef class BridgeTreeHeuristic(KeyHeuristic):
    cdef CulDeSacPruning cul_de_sacs
    cdef uint64_t targets[MAX_WALKERS]  # the single names of each walker
    cdef uint64_t last[MAX_WALKERS]  # those that can be its last
    cdef int point_of[MAX_NAMES]
    cdef uint64_t after[MAX_NAMES]  # the names that must follow each
    cdef Array[Recrossings] recrossings
    cdef WalkerMemo memos[MAX_WALKERS]

    def __init__(self, CulDeSacPruning cul_de_sacs):
        self.distances, self.budget = cul_de_sacs.distances, cul_de_sacs.budget
        self.cul_de_sacs = cul_de_sacs

    cdef int prepare(self) except -1 nogil:
        """Return whether this heuristic alone is likely to be enough."""
        cdef int index, bridge
        if not self.cul_de_sacs.ready or not self.distances.grid.wants_all:
            return False
        for index in range(self.distances.exit):
            if self.distances.keys[index] & self.cul_de_sacs.single:
                self.point_of[lowest_bit(self.distances.keys[index])] = index
                add_to_each(self.after, self.distances.before[index], self.distances.keys[index])
        self.recrossings.open(&self.budget.meter.arena, 1)
        for index in range(self.distances.grid.walkers):
            self.targets[index] = self.distances.exclusive[index] & self.cul_de_sacs.single
            self.last[index] = self.distances.possible_last(self.targets[index])
            self.cul_de_sacs.last |= self.last[index]
            for bridge in range(self.cul_de_sacs.bridges.size):
                if self.cul_de_sacs.bridges[bridge].names & self.targets[index]:
                    self.find_recrossings(self.cul_de_sacs.bridges[bridge], index)
        self.ready = True
        return self.cul_de_sacs.single == self.distances.required and self.cul_de_sacs.bridges_outweigh_cycles()

    cdef int find_recrossings(self, Bridge bridge, int walker) except -1 nogil:
        """A chain of precedences that starts on the far side, and changes sides n times, forces n + 1 crossings.

        The tree counts one crossing for a route that ends on the far side, and two for the others. So each odd n adds
        two to the first kind, and each even n to the second.
        """
        cdef uint64_t inner = self.targets[walker] & bridge.names, outer = self.targets[walker] & ~bridge.names
        cdef uint64_t held_inside = self.held_at(bridge.beyond), far_side = bridge.names
        for _ in range(MAX_CROSSINGS):  # each side keeps the names that start such a chain
            inner, outer = self.preceding(inner, outer), outer & self.distances.predecessors_of(inner)
            if not inner | outer:
                break
            if inner and self.last[walker] & far_side:
                self.add_recrossing(&bridge, True, inner, self.last[walker] & far_side)
            if outer & ~held_inside and self.last[walker] & ~far_side:
                self.add_recrossing(&bridge, False, outer & ~held_inside, self.last[walker] & ~far_side)
            far_side = ~far_side
        return 0

    cdef int add_recrossing(self, const Bridge* bridge, bint from_outside, uint64_t forcing,
                            uint64_t endings) except -1 nogil:
        cdef Recrossings* some = &self.recrossings[self.recrossings.size - 1]
        cdef Array[Recrossings] more  # `extend` would make room for far too many
        if some.count == 64:
            if self.recrossings.size == RECROSSING_WORDS:
                return 0
            more.open(&self.budget.meter.arena, self.recrossings.size + 1)
            memcpy(more.data, self.recrossings.data, self.recrossings.size * sizeof(Recrossings))
            self.recrossings.swap(more)
            more.close()
            some = &self.recrossings[self.recrossings.size - 1]
        some.costs[some.count] = 2 * bridge.cost
        some.from_outside |= <uint64_t>from_outside << some.count
        add_to_each(some.of_bridges_to, bridge.beyond, bit(some.count))
        add_to_each(some.forced_by, forcing, bit(some.count))
        add_to_each(some.ending_at, endings, bit(some.count))
        some.count += 1
        return 0

    cdef inline uint64_t held_at(self, uint64_t points) noexcept nogil:
        """The names that are held whenever a walker stands on one of some points."""
        cdef uint64_t held = ~<uint64_t>0
        while points:
            held &= self.distances.before[lowest_bit(points)]
            points &= points - 1
        return held

    cdef inline uint64_t preceding(self, uint64_t names, uint64_t later) noexcept nogil:
        """Those of some names that must come before one of the later ones."""
        cdef uint64_t found = 0
        while names:
            found |= <uint64_t>(self.after[lowest_bit(names)] & later != 0) << lowest_bit(names)
            names &= names - 1
        return found

    cdef int64_t estimate(self, const int* points, uint64_t held, int mover, uint64_t endings) noexcept nogil:
        """The estimate for routes in which one walker ends at one of the given names; FAR if there is none."""
        cdef int64_t total = 0
        cdef uint64_t left, last
        cdef WalkerMemo* memo
        cdef int walker
        for walker in range(self.distances.grid.walkers):
            left, memo = self.targets[walker] & ~held, &self.memos[walker]
            if not left:
                continue
            last = self.last[walker] & left & (endings if walker == mover else ~<uint64_t>0)
            if left != memo.left or points[walker] != memo.point or last != memo.endings:
                memo.estimate = self.walker_estimate(walker, points[walker], left, last)
                memo.point, memo.endings = points[walker], last
            total += memo.estimate
        return min(total, FAR)

    cdef inline int64_t walker_estimate(self, int walker, int point, uint64_t left, uint64_t endings) noexcept nogil:
        cdef int64_t shared = 2 * self.tree_length(walker, point, left), best = FAR, total
        cdef uint64_t forced[RECROSSING_WORDS]
        cdef uint64_t always, rest  # the first is for those that are forced whatever the ending
        cdef const Recrossings* recrossings = self.recrossings.data
        cdef const PathInfo* path
        cdef Py_ssize_t word, name
        if not endings:
            return FAR
        for word in range(self.recrossings.size):
            forced[word] = recrossings[word].of_bridges_to[point] ^ recrossings[word].from_outside
            forced[word] &= union_of(recrossings[word].forced_by, left)
            always, rest = forced[word], endings
            while rest:
                always &= recrossings[word].ending_at[lowest_bit(rest)]
                rest &= rest - 1
            shared += sum_of(recrossings[word].costs, always)
            forced[word] ^= always
        while endings:
            name = lowest_bit(endings)
            endings &= endings - 1
            # Bridges on the path to the last key are walked once; the rest of that path is walked too.
            path = &self.distances.relaxed_from(point)[self.point_of[name]]
            total = shared - path.bridged + (path.cost - path.bridged)
            for word in range(self.recrossings.size):
                total += sum_of(recrossings[word].costs, forced[word] & recrossings[word].ending_at[name])
            best = min(best, total)
        return best

    cdef inline int64_t tree_length(self, int walker, int point, uint64_t left) noexcept nogil:
        cdef WalkerMemo* memo = &self.memos[walker]
        cdef uint64_t changed = left ^ memo.left
        while changed:
            memo.left_points ^= bit(self.point_of[lowest_bit(changed)])
            changed &= changed - 1
        memo.left = left
        if memo.left_points | bit(point) != memo.terminals:
            memo.terminals = memo.left_points | bit(point)
            self.update_tree(memo, 0)
            if self.cul_de_sacs.bridges.size > 64:
                self.update_tree(memo, 1)
        return memo.tree

    cdef inline void update_tree(self, WalkerMemo* memo, int word) noexcept nogil:
        """The tree is the bridges that have some of the terminals on each side. Few differ from the last tree's."""
        cdef uint64_t to_some = 0, to_all = ~<uint64_t>0, rest = memo.terminals, bridges
        cdef int cost
        while rest:
            bridges = self.cul_de_sacs.to_point[lowest_bit(rest)].words[word]
            to_some, to_all, rest = to_some | bridges, to_all & bridges, rest & rest - 1
        bridges = to_some & ~to_all
        rest, memo.bridges.words[word] = bridges ^ memo.bridges.words[word], bridges
        while rest:
            cost = self.cul_de_sacs.bridges[64 * word + lowest_bit(rest)].cost
            memo.tree += cost if bridges >> lowest_bit(rest) & 1 else -cost
            rest &= rest - 1

"""A* from key to key, with weighted A* for upper bounds on hard levels.

A shortest route only changes what it can do when it picks up a new name. So it is a chain of legs, each a shortest path
to a new key through the doors that are open by then, and a state is the names held and the point of each walker. The
heuristic is the maximum of those in `heuristics` that suit the level, and `cul_de_sacs` prunes successors.

The loop is not that of search/best_first.hpp, since it gains four things: the door tours are evaluated lazily, the
order can be weighted, an expansion can be partial, and a state is reopened by a path of the same cost that allows a
lower estimate.
"""

cdef int64_t MOVE = 100  # priorities are in hundredths of a move
cdef uint64_t ANY_NAME = ~<uint64_t>0

cdef enum:  # only speed depends on these
    EASY_STATES = 20_000  # most levels need fewer, and so never pay for large tables or upper bounds
    LIGHT_EFFORT = 200_000  # steps for the first Held-Karp table, which every level pays
    HEAVY_EFFORT = 50_000_000  # and for a hard level's
    EFFORT_OF_A_ROW = 25  # a row of door tours takes about so many steps
    DOOR_TOUR_STATES_FACTOR = 20  # door tours often suffice, so A* gets this many times the states before weighted A*
    COARSE_WEIGHT = 120  # of the first weighted A*: it ends soon, with a route at most 20% too long
    FINE_WEIGHT = 110  # of the last, which can only promise better while the bounds are further apart than this
    FINE_STATES_FACTOR = 2  # a lower weight needs more states


cdef struct KeyState:
    uint64_t held
    int points[MAX_WALKERS + 1]  # only as many words as the walkers fill are stored

cdef struct KeyNode:
    int cost
    int estimate  # when it was generated
    int raised  # the highest estimate so far, door tours included
    int parent
    uint8_t walker  # who made the last leg
    uint8_t depth  # the number of legs
    uint8_t tables  # how many tables of door tours have evaluated it
    uint8_t is_half_expanded  # some of its successors were put off

cdef struct Weighting:  # priority = MOVE * cost + weight * estimate - depth_bonus * depth
    int64_t weight  # of the heuristic, in hundredths; over MOVE it makes weighted A*
    int64_t depth_bonus  # for each leg made, in hundredths of a move


cdef Weighting ASTAR = Weighting(MOVE, 0)  # unweighted, so the first route found is shortest
cdef Weighting DEPTH_FIRST = Weighting(MOVE, MOVE * FAR)  # a leg outweighs any cost, so a route is found at once


cdef Pathfinder pathfinder_for(KeyGrid grid, str kind):
    if kind is None:
        kind = "junctions" if not grid.is_mostly_open() else "quadrants" if grid.suits_quadrants() else "bitboard"
    if kind == "junctions":
        return JunctionGraph(grid)
    if kind == "quadrants" and max(grid.height, grid.width) <= 64:
        return QuadrantBfs(grid)
    return BitboardBfs(grid)


@cython.final
cdef class KeyAStar(Search):
    """After `state_limit` states, the search restarts with stronger heuristics and upper bounds. Tests lower it.

    `pathfinder` overrides the choice of pathfinder, and `effort` the size of the first tables.
    """

    cdef readonly bint is_walled_off  # no exit could be reached even with every key
    cdef readonly bint knows_blocking_doors
    cdef int first_door[MAX_NAMES + 1]
    cdef KeyGrid grid
    cdef Pathfinder pathfinder
    cdef KeyDistances distances
    cdef CulDeSacPruning cul_de_sacs
    cdef BridgeTreeHeuristic bridge_tree
    cdef HeldKarpHeuristic held_karp
    cdef LagrangianMstHeuristic lagrangian_mst  # this and the next are None until they are needed
    cdef PatternCollection door_tours
    cdef int64_t state_limit, effort
    cdef bint is_led_by_bridge_tree  # no other heuristic is in use
    cdef Weighting weighting
    cdef StateTable states
    cdef Array[KeyNode] nodes
    cdef Heap open_list
    cdef Array[char] steps

    def __init__(self, KeyGrid grid, *, pathfinder=None, state_limit=EASY_STATES, effort=LIGHT_EFFORT):
        self.grid = grid
        self.budget = grid.budget
        self.pathfinder = pathfinder_for(grid, pathfinder)
        self.distances = KeyDistances(self.pathfinder)
        self.held_karp = HeldKarpHeuristic(self.distances)
        self.cul_de_sacs = CulDeSacPruning(self.distances)
        self.bridge_tree = BridgeTreeHeuristic(self.cul_de_sacs)
        self.state_limit = state_limit
        self.effort = effort

    cdef int run(self) except -1 nogil:
        self.grid.load()
        self.grid.list_points()
        self.pathfinder.build()
        if not self.distances.find_precedences():
            return self.find_obstacles()
        self.distances.measure_relaxed_paths()
        self.cul_de_sacs.prepare()
        self.is_led_by_bridge_tree = self.bridge_tree.prepare()
        if not self.is_led_by_bridge_tree and not self.held_karp.prepare(self.effort):
            self.prepare_lagrangian_mst()
        return 0 if self.best_first(ASTAR, self.state_limit) else self.solve_hard_level()

    cdef int find_obstacles(self) except -1 nogil:
        """On a level that cannot be won, whatever the pathfinder can quickly say about the reason."""
        cdef int index
        for index in range(MAX_NAMES + 1):
            self.first_door[index] = NONE
        self.knows_blocking_doors = self.pathfinder.find_blocking_doors(self.distances.obtainable, self.first_door)
        if not self.knows_blocking_doors and not self.grid.wants_all:
            self.pathfinder.find_paths(0, ANY_NAME, self.distances.scratch.data)
            self.is_walled_off = self.distances.scratch[self.distances.exit].cost == FAR
        return 0

    def blocking_doors(self):
        """As `KeyReachability` gives them, if `knows_blocking_doors`."""
        return doors_by_target(self.first_door)

    def first_missing(self):
        return lowest_bit(~self.distances.obtainable)

    cdef int solve_hard_level(self) except -1 nogil:
        """Greedy and weighted searches find good routes fast, and those prune the later runs of A*."""
        cdef int64_t average_leg
        self.is_led_by_bridge_tree = False
        self.prepare_lagrangian_mst()
        self.best_first(DEPTH_FIRST, INT64_MAX)
        if not self.prepare_door_tours():
            self.held_karp.prepare(HEAVY_EFFORT)
        elif self.best_first(ASTAR, DOOR_TOUR_STATES_FACTOR * self.state_limit):
            return 0
        self.best_first(Weighting(COARSE_WEIGHT, 0), self.state_limit)
        if self.budget.bounds.upper > self.budget.bounds.lower * FINE_WEIGHT // MOVE:
            # With this bonus, the states that have taken their keys in the fewest moves each come first.
            average_leg = MOVE * self.budget.bounds.upper // self.distances.exit
            self.best_first(Weighting(MOVE, average_leg), self.state_limit)
            self.best_first(Weighting(FINE_WEIGHT, 0), FINE_STATES_FACTOR * self.state_limit)
        return self.best_first(ASTAR, INT64_MAX)

    cdef int prepare_door_tours(self) except -1 nogil:
        """Return whether they suit the level."""
        with gil:
            self.door_tours = PatternCollection(self.cul_de_sacs, self.effort // EFFORT_OF_A_ROW)
        if self.door_tours.graph.measure():
            self.door_tours.add_table(0, 0)
            return True
        with gil:
            self.door_tours = None
        return False

    cdef int prepare_lagrangian_mst(self) except -1 nogil:
        if self.lagrangian_mst is not None:
            return 0
        with gil:
            self.lagrangian_mst = LagrangianMstHeuristic(self.distances)
        return self.lagrangian_mst.prepare()

    cdef int best_first(self, Weighting weighting, int64_t max_states) except -1 nogil:
        """Search for a route that beats the best. Return whether the search finished within `max_states`."""
        cdef KeyState state
        cdef Entry entry
        cdef int walker
        self.weighting = weighting
        self.states.open(&self.budget.meter, 1 + (self.grid.walkers + 1) // 2)
        self.nodes.open(&self.budget.meter.arena)
        self.open_list.open(&self.budget.meter.arena)
        state.held = 0
        for walker in range(MAX_WALKERS + 1):
            state.points[walker] = walker
        cdef int estimate = self.estimate(&state, 0, 0, ANY_NAME)
        self.generate(&state, KeyNode(0, estimate, estimate, -1, 0, 0, 0, False))
        while not self.open_list.empty():
            entry = self.open_list.pop()
            if entry.priority != self.priority_of(self.nodes[entry.item]):
                continue
            if self.is_optimal():
                self.budget.bounds.raise_lower(entry.priority // MOVE)
            state = self.state_of(entry.item)
            if self.is_goal(&state):
                self.offer_route(entry.item)
                break
            if self.door_tours is not None and self.is_postponed(entry.item, &state):
                continue
            if self.states.count > max_states:
                return False
            if not self.nodes[entry.item].is_half_expanded:
                self.budget.count_expansion()
            self.distances.list_candidates(state.held)
            for walker in range(self.grid.walkers):
                if not self.expand(entry.item, state, walker):
                    break
        return True

    cdef int is_postponed(self, int index, const KeyState* state) except -1 nogil:
        """Lazy A*: the door tours evaluate a node when it is popped. If one raises its estimate, it is pushed again."""
        cdef KeyNode* node = &self.nodes[index]
        cdef int64_t estimate
        while node.tables < self.door_tours.count:
            estimate = self.door_tours.estimate(node.tables, state.points, state.held)
            node.tables += 1
            if estimate > node.raised:
                node.raised = min(estimate, FAR - 1)
                if self.budget.bounds.would_improve(<int64_t>node.cost + node.raised):
                    self.open_list.push(self.priority_of(node[0]), node.cost, index)
                return True
        if self.is_optimal() and self.door_tours.is_due():
            self.door_tours.add_table(state.points[0], state.held)
        return False

    cdef inline bint is_optimal(self) noexcept nogil:
        return self.weighting.weight == MOVE and not self.weighting.depth_bonus

    cdef inline KeyState state_of(self, int node) noexcept nogil:
        cdef KeyState state
        memcpy(&state, self.states.at(node), self.states.width * sizeof(uint64_t))
        return state

    cdef inline bint is_goal(self, const KeyState* state) noexcept nogil:
        return state.held == self.grid.names if self.grid.wants_all else state.points[0] == self.distances.exit

    cdef int expand(self, int node, KeyState state, int walker) except -1 nogil:
        """Generate the successors in which one walker moves. Return False if the rest of the expansion is put off."""
        cdef KeyNode parent = self.nodes[node], child
        cdef uint64_t held = state.held, endings
        cdef PathInfo* paths = self.distances.paths_from(state.points[walker], held)
        cdef int index, point, cost, estimate
        self.budget.spend(4 + self.distances.exit // 2)
        if self.cul_de_sacs.ready:
            self.cul_de_sacs.find_clearable(walker, state.points[walker], held)
        for index in range(self.distances.candidates.size):
            point = self.distances.candidates[index]
            # Dominance: a path over another new key is no shorter than the two legs that stop there.
            if paths[point].cost == FAR or paths[point].passes & ~held:
                continue
            endings = self.cul_de_sacs.endings_after(point, &paths[point]) if self.cul_de_sacs.ready else ANY_NAME
            if endings != ANY_NAME and not endings & self.bridge_tree.last[walker]:
                continue
            state.points[walker], cost = point, parent.cost + paths[point].cost
            state.held = held | self.distances.keys[point] if point < self.distances.exit else held
            if self.is_known_cheaper(&state, cost):
                continue
            estimate = self.estimate(&state, cost, walker, endings)
            if estimate == FAR:
                continue
            child = KeyNode(cost, estimate, estimate, node, walker, parent.depth + 1, 0, False)
            if self.generate(&state, child) and cost + estimate <= parent.cost + parent.raised and self.puts_off(node):
                return False
        return True

    cdef inline int puts_off(self, int node) except -1 nogil:
        """Partial expansion, after a successor that is as good as its parent. The parent is pushed again, behind it.

        The moves of several walkers can be made in many orders, so the search seldom comes back for the others.
        """
        if not self.is_led_by_bridge_tree or self.grid.walkers == 1 or self.nodes[node].is_half_expanded:
            return False
        self.nodes[node].is_half_expanded = True
        self.open_list.push(self.priority_of(self.nodes[node]), self.nodes[node].cost, node)
        return True

    cdef inline bint is_known_cheaper(self, const KeyState* state, int cost) noexcept nogil:
        """Spares an estimate, where that costs more than a lookup in the table of states."""
        cdef uint64_t words[1 + MAX_WALKERS]
        if self.lagrangian_mst is None:
            return False
        memcpy(words, state, sizeof(KeyState))
        cdef int index = self.states.find(words)
        return index >= 0 and self.nodes[index].cost < cost

    cdef inline int generate(self, const KeyState* state, KeyNode node) except -1 nogil:
        """Return whether the node was pushed.

        States are reopened: not every heuristic is consistent, and passing by a cul-de-sac raises the estimate.
        """
        cdef uint64_t words[1 + MAX_WALKERS]
        if not self.budget.bounds.would_improve(<int64_t>node.cost + node.estimate):
            return False
        memcpy(words, state, sizeof(KeyState))
        cdef int index = self.states.add(words)
        if self.states.fresh:
            self.nodes.push(node)
        elif node.cost < self.nodes[index].cost:
            self.nodes[index] = node
        elif node.cost == self.nodes[index].cost and node.estimate < self.nodes[index].estimate:
            self.nodes[index] = node
        else:
            return False
        self.open_list.push(self.priority_of(node), node.cost, index)
        return True

    cdef inline int64_t priority_of(self, KeyNode node) noexcept nogil:
        return MOVE * node.cost + self.weighting.weight * node.raised - self.weighting.depth_bonus * node.depth

    cdef inline int estimate(self, const KeyState* state, int cost, int mover, uint64_t endings) except -1 nogil:
        """For the routes in which one walker ends at one of the given names; FAR if there is none."""
        cdef int64_t best = 0
        if self.is_goal(state):
            return 0
        if self.bridge_tree.ready:
            best = self.bridge_tree.estimate(state.points, state.held, mover, endings)
            if best == FAR and endings != ANY_NAME:
                return FAR
        if self.held_karp.ready:
            best = max(best, self.held_karp.estimate(state.points, state.held))
        if self.lagrangian_mst is not None and self.budget.bounds.would_improve(cost + best):
            best = max(best, self.lagrangian_mst.estimate(state.points, state.held))
        return min(best, FAR - 1)

    cdef int offer_route(self, int node) except -1 nogil:
        cdef int moves = self.nodes[node].cost
        self.steps.open(&self.budget.meter.arena, moves + MAX_NAMES + 8)  # room for walkers' digits, and to copy words
        self.steps.clear()
        self.trace(node)
        return self.offer(self.steps.data, self.steps.size, moves) if self.is_optimal() else self.offer_until_won()

    cdef int trace(self, int node) except -1 nogil:
        cdef int walker = self.nodes[node].walker, parent = self.nodes[node].parent
        if parent < 0:
            return 0
        self.trace(parent)
        cdef KeyState before = self.state_of(parent), after = self.state_of(node)
        if self.grid.walkers > 1 and (self.nodes[parent].parent < 0 or self.nodes[parent].walker != walker):
            self.steps.push(ord("1") + walker)
        return self.pathfinder.trace(before.points[walker], after.points[walker], before.held, &self.steps)

    cdef int offer_until_won(self) except -1 nogil:
        """Legs walk over keys and exits, so a route that is not shortest may win before its end."""
        cdef const char* letters = b"UDLR"
        cdef int cells[MAX_WALKERS]
        cdef int64_t length = 0, moves = 0
        cdef uint64_t held = 0
        cdef int step_of[128]
        cdef int walker
        if not self.grid.cells.size:  # the junction graph has freed them
            self.grid.load()
        for walker in range(self.grid.walkers):
            cells[walker] = self.grid.starts[walker]
        for walker in range(4):
            step_of[<int>letters[walker]] = self.grid.steps[walker]
        walker = 0
        while held != self.grid.names if self.grid.wants_all else self.grid.cells[cells[0]] != EXIT:
            if self.steps[length] <= ord("9"):
                walker = self.steps[length] - ord("1")
            else:
                cells[walker] += step_of[<int>self.steps[length]]
                held |= key_in(self.grid.cells[cells[walker]])
                moves += 1
            length += 1
        return self.offer(self.steps.data, length, moves)

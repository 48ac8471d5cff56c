"""Uniform-cost search of the abstraction. Every legal route is one of its paths, so its optimum is a lower bound.

Dominated states are not expanded. When a local state has more states than capacity, the costlier ones are merged into
one that knows only what they agree on, as in a relaxed decision diagram.

The loop is not that of search/step_space.hpp, since it keeps every edge, and goes on past the first exit:
`AbstractPaths` reads the whole graph backwards.
"""

cdef int MAX_DOMINATORS = 256  # how many of a group's cheapest states are tested for dominance over a new one
cdef int STATES_TO_A_SLOT = 16  # the last round's states for each slot of `recent`

cdef enum:
    NONE = -1


cdef struct AbstractNode:
    int cost
    int local
    int parent
    int last_edge  # of the edges into it, or NONE

cdef struct AbstractEdge:
    int source
    int previous  # into the same state, or NONE
    int cost  # 0 if it leads to a state that dominates its source

cdef struct Dominator:
    Signature signature
    int node

cdef struct StateGroup:  # the abstract states that share a local state
    int count  # of those that were expanded
    int first  # index in `dominators`
    int merged  # one more than the node that dominates all states past the capacity, or 0


@cython.final
cdef class AbstractSearch:
    cdef Budget budget
    cdef RoomGrid grid
    cdef LineAbstraction abstraction
    cdef const int* estimates
    cdef int shift  # of a row above a column, in a packed position
    cdef int width  # of a state, in words
    cdef Array[uint64_t] states  # one for each node
    cdef Array[uint64_t] recent  # by hash: the latest such state's hash, above its node plus one
    cdef Array[AbstractNode] nodes
    cdef Array[AbstractEdge] edges
    cdef Array[int] exits  # the goal nodes, cheapest first
    cdef Array[StateGroup] groups
    cdef Array[Dominator] dominators  # each group's cheapest states, side by side
    cdef Array[uint64_t] departed, successor
    cdef Buckets open_list
    cdef int current_cost
    cdef int least_totals[2]  # of cost and estimate, among the states that cost `current_cost`, and one less

    def __init__(self, LineAbstraction abstraction):
        self.abstraction = abstraction
        self.grid = abstraction.grid
        self.budget = abstraction.budget
        while self.grid.stride >> self.shift:
            self.shift += 1
        # These keep their memory from round to round, which saves the page faults.
        self.states.open(&self.budget.meter.arena)
        self.nodes.open(&self.budget.meter.arena)
        self.edges.open(&self.budget.meter.arena)
        self.dominators.open(&self.budget.meter.arena)

    cdef int begin(self, const int* estimates) except -1 nogil:
        self.estimates = estimates
        self.width = 1 + 2 * self.abstraction.words
        cdef int64_t slots = 256
        while slots * STATES_TO_A_SLOT < max(self.nodes.size, 16 * self.grid.cells.size):
            slots *= 2
        self.recent.open(&self.budget.meter.arena, slots)
        self.states.clear()
        self.nodes.clear()
        self.edges.clear()
        self.dominators.clear()
        self.exits.open(&self.budget.meter.arena)
        self.groups.open(&self.budget.meter.arena, 4 * self.grid.cells.size)
        self.departed.open(&self.budget.meter.arena, self.width)
        self.successor.open(&self.budget.meter.arena, self.width)
        self.open_list.open(&self.budget.meter.arena)
        self.current_cost, self.least_totals[0], self.least_totals[1] = 0, FAR, FAR
        return self.generate_start()

    cdef int generate_start(self) except -1 nogil:
        """Every line that the start tracks is known to be unturned."""
        cdef int row = self.grid.start // self.grid.stride, column = self.grid.start % self.grid.stride, back, word
        self.successor[0] = self.pack(AbstractPosition(row, column, row, column))
        for back in range(16 * self.abstraction.words):
            set_known(self.successor.data, self.abstraction.slot_of(ROW, max(row - back, 1)), False)
            set_known(self.successor.data, self.abstraction.slot_of(COLUMN, max(column - back, 1)), False)
        for word in range(self.abstraction.words):
            self.successor[1 + 2 * word] &= self.abstraction.tracked(self.grid.start, row, column, word)
        return self.generate(local_state(self.grid.start, 0, 0), 0, NONE)

    cdef int advance(self, int states) except -1 nogil:
        """Pop so many states, in order of cost. Return whether any remain."""
        cdef int node
        while not self.open_list.empty():
            if states == 0:
                return True
            states -= 1
            node = self.open_list.pop()
            if self.nodes[node].cost < self.open_list.priority:
                continue
            self.update_lower_bound(node)
            if self.grid.cells[self.nodes[node].local >> 2] & EXIT:
                self.exits.push(node)
            elif self.admit(node):
                self.budget.count_expansion()
                self.expand(node)
            self.budget.spend(2 + 2 * self.abstraction.words)
        self.budget.bounds.raise_lower(self.nodes[self.exits[0]].cost if self.exits.size else self.budget.bounds.upper)
        return False

    cdef inline void update_lower_bound(self, int node) noexcept nogil:
        """An edge costs at most 2, so every path has a state at one of any two consecutive costs."""
        cdef int cost = self.nodes[node].cost
        if cost > self.current_cost:
            if not self.exits.size:
                self.budget.bounds.raise_lower(min(self.least_totals[0], self.least_totals[1]))
            self.current_cost, self.least_totals[0], self.least_totals[1] = cost, FAR, self.least_totals[0]
        self.least_totals[0] = min(self.least_totals[0], cost + self.estimates[self.nodes[node].local])

    cdef inline int admit(self, int node) except -1 nogil:
        """Return whether a state is to be expanded. If not, it gets an edge to one that dominates it."""
        cdef StateGroup* group = &self.groups[self.nodes[node].local]
        if node == group.merged - 1:
            return True
        cdef int dominator = self.find_dominator(group, self.state(node), MAX_DOMINATORS)
        if dominator != NONE:
            return self.add_edge(node, dominator, 0)
        cdef int capacity = self.abstraction.capacity_of(self.nodes[node].local >> 2)
        if group.count >= capacity:
            return self.merge(node)
        self.add_to_group(group, node, capacity)
        return True

    cdef inline int find_dominator(self, const StateGroup* group, const uint64_t* state, int most) noexcept nogil:
        """The node of one of a group's first expanded states that dominates this one, or NONE."""
        cdef Signature own = signature_of(state, self.width)
        cdef const Dominator* other = self.dominators.data + group.first
        cdef int _
        for _ in range(min(group.count, most)):
            if may_dominate(other.signature, own) and self.dominates(self.state(other.node), state):
                return other.node
            other += 1
        return NONE

    cdef inline int add_to_group(self, StateGroup* group, int node, int capacity) except -1 nogil:
        if group.count == 0:
            group.first = self.dominators.size
            self.dominators.extend(min(capacity, MAX_DOMINATORS))
        if group.count < MAX_DOMINATORS:
            self.dominators[group.first + group.count].signature = signature_of(self.state(node), self.width)
            self.dominators[group.first + group.count].node = node
        group.count += 1
        return 0

    cdef int merge(self, int node) except -1 nogil:
        """Relax a full group's merged state to dominate one more. Return whether that one is now the merged state."""
        cdef StateGroup* group = &self.groups[self.nodes[node].local]
        cdef int merged = group.merged - 1
        if merged == NONE or self.dominates(self.state(node), self.state(merged)):
            group.merged = node + 1
            return True
        if self.dominates(self.state(merged), self.state(node)):
            return self.add_edge(node, merged, 0)
        self.join(self.state(merged), self.state(node))
        group.merged = self.generate(self.nodes[node].local, self.nodes[node].cost, node) + 1
        return False

    cdef inline void join(self, const uint64_t* first, const uint64_t* second) noexcept nogil:
        """Set `successor` to a state that dominates both: it knows only what they agree on."""
        cdef int word
        cdef AbstractPosition one = self.unpack(first[0]), other = self.unpack(second[0])
        one.far_row, one.far_column = max(one.far_row, other.far_row), max(one.far_column, other.far_column)
        if not self.abstraction.window:  # in the first round paths stray far, and would give very many merged states
            one.far_row = min(rounded(one.far_row, one.row), self.grid.height)
            one.far_column = min(rounded(one.far_column, one.column), self.grid.width)
        self.successor[0] = self.pack(one)
        for word in range(1, self.width, 2):
            self.successor[word] = first[word] & second[word] & ~(first[word + 1] ^ second[word + 1])
            self.successor[word + 1] = first[word + 1] & self.successor[word]

    cdef inline bint dominates(self, const uint64_t* state, const uint64_t* other) noexcept nogil:
        """Whether a state can follow every path of another in its group: all that it knows, the other knows too.

        States are expanded in order of cost, so one that is already there costs no more, and can replace the other.
        """
        cdef int word
        for word in range(1, self.width, 2):
            if constrains_more(state + word, other + word):
                return False
        cdef AbstractPosition one = self.unpack(state[0]), another = self.unpack(other[0])
        return one.far_row >= another.far_row and one.far_column >= another.far_column

    cdef inline int expand(self, int node) except -1 nogil:
        cdef int local = self.nodes[node].local, axes = open_axes(self.grid.cells[local >> 2], turned_in(local))
        cdef int direction
        for direction in range(4):
            if axes & axis_of(direction) and self.grid.cells[(local >> 2) + self.grid.steps[direction]]:
                self.step(node, direction, 0)
                self.step(node, direction, 1)  # two presses undo each other
        return 0

    cdef inline int step(self, int node, int direction, int press) except -1 nogil:
        """Step into the next line, after a press or none, once for each value that the line may have."""
        cdef int left = self.nodes[node].local ^ 3 * press, cell = (left >> 2) + self.grid.steps[direction]
        cdef int cost = self.nodes[node].cost + 1 + press, turned
        cdef bint sideways = axis_of(direction) == HORIZONTAL
        cdef int unturned = local_state(cell, left >> 1 & 1, 0) if sideways else local_state(cell, 0, left & 1)
        cdef int turning = 1 if sideways else 2  # the local state's bit for the line that is entered
        if not (self.is_promising(unturned, direction, cost) or self.is_promising(unturned + turning, direction, cost)):
            return 0
        cdef AbstractPosition there = self.depart(node, direction, left)
        cdef LineSlot line = (self.abstraction.slot_of(COLUMN, there.column) if sideways
                              else self.abstraction.slot_of(ROW, there.row))
        cdef int values = possible_values(self.departed.data, there, line)
        there.far_row, there.far_column = max(there.row, there.far_row), max(there.column, there.far_column)
        for turned in range(2):
            if values >> turned & 1 and self.is_promising(unturned + turned * turning, direction, cost):
                set_known(self.departed.data, line, turned)
                self.arrive(node, there, unturned + turned * turning, cost)
        return 0

    cdef inline bint is_promising(self, int local, int direction, int cost) noexcept nogil:
        """Whether a local state can be entered by such a step, and may lead to a better route."""
        return (open_axes(self.grid.cells[local >> 2], turned_in(local)) & axis_of(direction)
                and self.budget.bounds.would_improve(cost + self.estimates[local]))

    cdef inline AbstractPosition depart(self, int node, int direction, int local) noexcept nogil:
        """Set `departed` to the state's lines after any press, and return the position one step on."""
        cdef const uint64_t* state = self.state(node)
        cdef AbstractPosition position = self.unpack(state[0])
        cdef LineSlot row = self.abstraction.slot_of(ROW, position.row)
        cdef LineSlot column = self.abstraction.slot_of(COLUMN, position.column)
        cdef int word
        for word in range(1, self.width):
            self.departed[word] = state[word]
        set_known(self.departed.data, row, local >> 1 & 1)
        set_known(self.departed.data, column, local & 1)
        # If the furthest line is left unturned, the one before it becomes the furthest that may be turned.
        if direction == UP and position.row == position.far_row and not local & 2:
            position.far_row -= 1
            set_unknown(self.departed.data, row)
        elif direction == LEFT and position.column == position.far_column and not local & 1:
            position.far_column -= 1
            set_unknown(self.departed.data, column)
        position.row += (direction == DOWN) - (direction == UP)
        position.column += (direction == RIGHT) - (direction == LEFT)
        return position

    cdef inline int arrive(self, int node, AbstractPosition position, int local, int cost) except -1 nogil:
        """Project onto the lines that the new cell tracks. Two quick dominance tests spare storing many states."""
        cdef uint64_t* state = self.successor.data
        cdef StateGroup* here = &self.groups[local]
        cdef int word
        state[0] = self.pack(position)
        for word in range(self.abstraction.words):
            state[1 + 2 * word] = self.departed[1 + 2 * word]
            state[1 + 2 * word] &= self.abstraction.tracked(local >> 2, position.row, position.column, word)
            state[2 + 2 * word] = self.departed[2 + 2 * word] & state[1 + 2 * word]
        if here.merged and self.dominates(self.state(here.merged - 1), state):
            return self.add_edge(node, here.merged - 1, cost - self.nodes[node].cost)
        cdef int dominator = self.find_dominator(here, state, 1)
        if dominator != NONE:
            return self.add_edge(node, dominator, cost - self.nodes[node].cost)
        return self.generate(local, cost, node)

    cdef inline int generate(self, int local, int cost, int parent) except -1 nogil:
        """Record an edge into the state in `successor`, and return its node."""
        cdef int node = self.node_of_successor(local)
        if cost < self.nodes[node].cost:
            self.nodes[node].cost, self.nodes[node].parent = cost, parent
            self.open_list.push(cost, node)
        if parent != NONE:
            self.add_edge(parent, node, cost - self.nodes[parent].cost)
        return node

    cdef inline int node_of_successor(self, int local) except -1 nogil:
        """A state is nearly always met again within a few costs, so a small table that forgets finds most of them, and
        stays in the processor's cache. A second node for a state does no harm: the first dominates it."""
        cdef const uint64_t* state = self.successor.data
        cdef uint64_t mixed = 0, differences = 0
        cdef int word
        for word in range(self.width):
            mixed = (mixed ^ mixed >> 32 ^ state[word]) * 0x9E3779B97F4A7C15ULL
        mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 32
        cdef uint64_t* slot = &self.recent[mixed & self.recent.size - 1]
        cdef int node = <int><uint32_t>slot[0] - 1
        if slot[0] >> 32 == mixed and node != NONE:
            for word in range(self.width):
                differences |= self.state(node)[word] ^ state[word]
            if not differences:
                return node
        if self.nodes.size == INT_MAX:
            raise MemoryError
        self.nodes.push(AbstractNode(FAR, local, NONE, NONE))
        cdef uint64_t* stored = self.states.extend(self.width)
        for word in range(self.width):
            stored[word] = state[word]
        slot[0] = mixed << 32 | self.nodes.size
        return self.nodes.size - 1

    cdef inline uint64_t* state(self, int node) noexcept nogil:
        return &self.states[<int64_t>node * self.width]

    cdef inline int add_edge(self, int source, int target, int cost) except -1 nogil:
        self.edges.push(AbstractEdge(source, self.nodes[target].last_edge, cost))
        self.nodes[target].last_edge = self.edges.size - 1
        return 0

    cdef inline uint64_t pack(self, AbstractPosition position) noexcept nogil:
        cdef uint64_t furthest = position.far_row << self.shift | position.far_column
        return furthest << 32 | <uint32_t>(position.row << self.shift | position.column)

    cdef inline AbstractPosition unpack(self, uint64_t word) noexcept nogil:
        cdef int here = <uint32_t>word, furthest = word >> 32, columns = (1 << self.shift) - 1
        return AbstractPosition(here >> self.shift, here & columns, furthest >> self.shift, furthest & columns)

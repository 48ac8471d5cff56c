"""Counterexample-guided abstraction refinement (CEGAR, after Clarke, Grumberg, Jha, Lu and Veith) for turning rooms.

Each round searches an abstraction that tracks only some lines, which gives a lower bound. An abstract path may turn a
line and later assume that it is unturned, or the reverse. Such a path is a spurious counterexample, and the next
abstraction tracks that line along it. Each round's distances to the exit are the heuristic that prunes the next.
Concretized paths and beam searches give upper bounds, and the rounds end when the bounds meet.

Refinement is slow where a route crosses the same few lines again and again, and such levels have few concrete states.
So plain A* takes turns with the rounds, and either can end the search. With very few lines, `bitset_bfs` ends it,
once the others have done as much work as that will take.
"""

cdef enum:  # only speed depends on these
    IDA_STAR = 1000  # expansions, on a small grid
    TINY_LINES = 16  # up to 8x8, even a hard level has too few states to be worth an abstraction
    TINY_HEAD_START = 15_000  # expansions of plain A* before the first round
    SMALL_HEAD_START = 500  # up to 16x16: enough for an easy level, and little lost on a hard one
    CAPACITY = 8  # states that an unrefined local state keeps apart
    FIRST_CAPACITY = 2  # the same in the first round, whose heuristic prunes little
    SLOW_GROWTH_PERCENT = 130  # while a round has fewer states than this share of the last, capacity grows fourfold
    ABSTRACT_WINDOW = 1  # each further line that is tracked everywhere may double the states
    BEAM_WINDOW = 3  # a beam's width limits its states, so it can track more
    ABSTRACT_TO_BEAM = 4  # ratio of states; the best route is usually found long before it is proved
    MIN_SAMPLES = 8  # abstract paths that are checked in a round; a larger round checks more, to need fewer rounds
    MAX_SAMPLES = 256
    SAMPLE_SLACK = 4  # moves by which they may exceed the shortest, to find the flaws of the next rounds too
    INTERVAL = 256  # abstract states between the turns of plain A*, so that switching costs little
    FEW_LINES = 24  # with more free lines than this, plain A* is unlikely to finish
    MANY_LINES_RATIO = 32  # it then gets one expansion for so many abstract states, and otherwise one for each
    WORD_RATIO = 512  # words of the bitset search that count as one expansion


@cython.final
cdef class CegarSearch(Search):
    """On a small grid, IDA* first gets `ida_star` expansions. Plain A* has a `head_start` of so many, and then a turn
    after each `interval` of abstract states.

    `capacity` is that of an unrefined cell. An expansion counts as `word_ratio` words of the bitset search. Tests
    change all five, so that small grids run the code for large ones.
    """

    cdef RoomGrid grid
    cdef LineAStar astar
    cdef LineAbstraction abstraction
    cdef RoomBeamSearch beam
    cdef AbstractSearch abstract_search
    cdef AbstractPaths abstract_paths
    cdef BitsetBfs bitset_bfs
    cdef int64_t head_start, word_ratio
    cdef int ida_star, capacity, interval
    cdef int astar_turn  # its expansions after each interval
    cdef int steps  # the fewest steps to an exit, if turning were free
    cdef Array[int] estimates  # for each local state; admissible for every route that beats the best
    cdef Array[RoomStep] path
    cdef Array[char] letters

    def __init__(self, RoomGrid grid, *, int ida_star=IDA_STAR, head_start=None, int capacity=CAPACITY,
                 int interval=INTERVAL, int word_ratio=WORD_RATIO):
        self.grid = grid
        self.budget = grid.budget
        if head_start is None and grid.height + grid.width <= TINY_LINES:
            head_start = TINY_HEAD_START
        elif head_start is None:
            head_start = SMALL_HEAD_START if grid.is_small() else 0
        self.ida_star = ida_star if grid.is_small() else 0
        self.head_start = head_start
        self.capacity = capacity
        self.interval = interval
        self.word_ratio = word_ratio

    cdef int run(self) except -1 nogil:
        self.grid.load()
        compute_step_heuristic(self.grid, &self.estimates)
        self.steps = self.estimates[local_state(self.grid.start, 0, 0)]
        if self.steps == FAR:
            return 0
        self.budget.bounds.raise_lower(self.steps)
        if self.ida_star:
            run_ida_star(self, self.grid, self.estimates.data, self.ida_star)
        if not self.has_gap():
            return 0
        with gil:  # most tiny levels never come here
            self.astar = LineAStar(self.grid)
        self.letters.open(&self.budget.meter.arena)
        self.astar.begin(&self.estimates)
        self.run_astar(self.head_start)
        return self.run_cegar() if self.has_gap() else 0

    cdef int run_astar(self, int64_t expansions) except -1 nogil:
        self.astar.advance(expansions)
        if self.astar.found >= 0:
            self.astar.space.trace(self.astar.found, &self.letters)
            self.offer(self.letters.data, self.letters.size, self.letters.size)
        return 0

    cdef int run_bitset_bfs(self) except -1 nogil:
        """Run it once the other searches have done as much work. Its cost depends on the upper bound."""
        if not self.budget.bounds.has_route() or not self.has_gap():
            return 0
        if self.bitset_bfs.work(self.steps) > self.word_ratio * self.budget.meter.expansions:
            return 0
        self.bitset_bfs.run()
        if self.bitset_bfs.found >= 0:
            self.bitset_bfs.trace(&self.letters)
            self.offer(self.letters.data, self.letters.size, self.letters.size)
        return 0

    cdef int run_cegar(self) except -1 nogil:
        cdef int64_t size, last_size = 0, credit = 0  # a beam runs while it has credit, in abstract states
        with gil:  # most small levels never come here
            self.abstraction = LineAbstraction(self.grid)
            self.beam = RoomBeamSearch(self.abstraction)
            self.abstract_search = AbstractSearch(self.abstraction)
            self.abstract_paths = AbstractPaths(self.abstract_search)
            self.bitset_bfs = BitsetBfs(self.astar)
        self.astar_turn = self.interval
        if self.astar.count_free_lines() > FEW_LINES:
            self.astar_turn = max(self.interval // MANY_LINES_RATIO, 1)
        self.abstraction.open()
        self.path.open(&self.budget.meter.arena)
        # The first heuristic prunes little, so the first beam and the first abstraction are the coarsest possible.
        self.abstraction.base_capacity = 1
        self.run_beam(0, True)
        self.abstraction.base_capacity = min(self.capacity, FIRST_CAPACITY)
        while self.has_gap():
            self.search_and_refine(ABSTRACT_WINDOW if last_size else 0)
            size = self.abstract_search.nodes.size
            self.abstraction.grow_capacity(2 if size < last_size * SLOW_GROWTH_PERCENT // 100 else 1)
            self.abstraction.base_capacity, last_size = self.capacity, size
            credit += size
            if self.has_gap() and credit >= 0:
                self.run_beam(BEAM_WINDOW, False)
                credit -= ABSTRACT_TO_BEAM * <int64_t>self.beam.space.states.count
        return 0

    cdef inline bint has_gap(self) noexcept nogil:
        return self.budget.bounds.has_gap()

    cdef int run_beam(self, int window, bint guided) except -1 nogil:
        self.abstraction.set_window(window)
        self.beam.run(self.estimates.data, guided)
        if self.beam.found >= 0:
            self.beam.trace(&self.path)
            self.offer_path()
        return 0

    cdef int search_and_refine(self, int window) except -1 nogil:
        self.abstraction.set_window(window)
        self.bitset_bfs.prepare()
        self.abstract_search.begin(self.estimates.data)
        while self.has_gap() and self.abstract_search.advance(self.interval):
            self.run_astar(self.astar_turn)
            self.run_bitset_bfs()
        return self.refine()

    cdef int refine(self) except -1 nogil:
        """Offer some abstract paths as routes, rule out their flaws, and update the heuristic."""
        cdef int samples = MIN_SAMPLES + self.abstract_search.nodes.size // self.budget.bounds.lower, sample, slack
        for sample in range(min(samples, MAX_SAMPLES)):
            if not self.has_gap():
                return 0
            slack = min(SAMPLE_SLACK, self.budget.bounds.upper - 1 - self.budget.bounds.lower)
            self.abstract_paths.sample_path(slack if sample else PARENTS, &self.path)
            self.offer_path()
            self.abstraction.refine(&self.path)
        return self.abstract_paths.update_heuristic(&self.estimates)

    cdef int offer_path(self) except -1 nogil:
        self.grid.concretize(&self.path, &self.letters)
        return self.offer(self.letters.data, self.letters.size, self.letters.size)

"""A shortest winning route through a mixed level, by A*."""

cimport cython
from libc.stdint cimport int64_t

from keyturn.solver.mixed.hops cimport Hop
from keyturn.solver.mixed.prospects cimport LOSES, UNDECIDED, State
from keyturn.solver.mixed.rulebook cimport NONE, PLATE, PORTAL
from keyturn.solver.mixed.walk cimport Walk


@cython.final
cdef class MixedSearch(Walk):
    """After `patience` states, and whenever they have doubled, the settled states are asked if there is any route."""

    cdef int64_t patience

    def __init__(self, budget, book, *, patience=1000):
        super().__init__(budget, book)
        self.patience = max(patience, 1)

    cdef int estimate(self, const State* state) noexcept nogil:
        return self.guide.estimate(state.node, state.bits)

    cdef int run(self) except -1 nogil:
        self.prepare()
        cdef State state = self.start()
        cdef int start = self.prospects.add(&state), verdict = UNDECIDED, index = self.next_visit()
        while index != NONE and verdict != LOSES:
            state = self.state_of(index)
            if self.book.is_won(self.network.nodes[state.node].cell, state.bits):
                return self.offer_route(index)
            self.expand(index, self.way_back(index))
            if verdict == UNDECIDED and self.states.count > self.patience:
                verdict = self.prospects.judge(start, self.patience // 16)
                self.patience *= 2
            index = self.next_visit()
        return 0

    cdef inline int way_back(self, int index) noexcept nogil:
        """The direction that need not be tried, or NONE.

        To open a spending door and step straight back wastes two moves, and spends keys sooner than need be; unless
        the step back is onto a portal or a plate, which entering sets off.
        """
        if not self.visits[index].opened:
            return NONE
        cdef Hop hop = self.hops.all[self.visits[index].hop]
        return NONE if hop.cost == 1 and self.network.nodes[hop.source].kind in (PORTAL, PLATE) else hop.last ^ 1

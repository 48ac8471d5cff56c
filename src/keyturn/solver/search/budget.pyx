"""What every search has in common: limits, Ctrl-C, bounds, and the best route so far.

The classes that a tiny level needs are `no_gc`, here and in the kernels: in a batch of such levels, the garbage
collector would take a tenth of the time. So they must form no cycle, and a watcher must not refer to its search.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport PyObject
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, SIZE_MAX
from libcpp.string cimport string
from libcpp.vector cimport vector

from keyturn.solver.search.native cimport now

cdef double SECONDS_BETWEEN_REPORTS = 0.025  # often enough for Ctrl-C to feel immediate; each report takes the GIL
cdef double SECONDS_TO_FREE_A_BYTE = 0.05e-9  # giving memory back is part of the time that a search takes


class OutOfTime(Exception):
    """Not a TimeoutError, so that one from the caller's own signal handler gets through."""


cdef int poll_budget(void* budget) except -1 nogil:
    return (<Budget>budget).poll((<Budget>budget).meter.arena.used)


@cython.final
@cython.no_gc
cdef class Budget:
    """The time, memory and bounds of one search. Running out raises OutOfTime or MemoryError inside it.

    With `portable`, the search uses no vector instructions that need a particular processor. Tests run both.
    """

    def __init__(self, seconds=None, size=None, watcher=None, *, bint portable=False):
        self.meter.portable = portable
        self.seconds = INFINITY if seconds is None else seconds
        if size is not None:
            self.meter.arena.limit = <size_t>min(max(<double>size, 0.0), <double>(SIZE_MAX // 2))
        self.meter.poll, self.meter.owner = poll_budget, <void*>self
        self.watcher = watcher
        self.start_clock()

    @property
    def lower(self):
        return self.bounds.lower

    @property
    def upper(self):
        return self.bounds.upper

    @property
    def expansions(self):
        return self.meter.expansions

    def is_overdue(self):
        return now() >= self.deadline

    cdef void start_clock(self) noexcept nogil:
        self.started = now()
        self.deadline = self.started + self.seconds
        self.next_report = self.started + SECONDS_BETWEEN_REPORTS

    cdef int poll(self, size_t bytes_held) except -1 nogil:
        cdef double time = now()
        if time + bytes_held * SECONDS_TO_FREE_A_BYTE >= self.deadline:
            raise OutOfTime
        if time >= self.next_report:
            self.next_report = time + SECONDS_BETWEEN_REPORTS
            with gil:
                self.report()
        return 0

    cdef int report(self) except -1:
        if self.watcher is not None:
            self.watcher(self.bounds.lower, self.bounds.upper if self.bounds.has_route() else None)
        return PyErr_CheckSignals()


@cython.no_gc
cdef class Search:
    """A search that runs once, without the GIL. If `run` returns, the best route is shortest, or there is none."""

    remark = ""  # to follow the words for a limit that it met
    notes = ()  # on what made it slow

    cdef int run(self) except -1 nogil:
        raise NotImplementedError

    cdef int offer(self, const char* route, int64_t length, int64_t moves) except -1 nogil:
        """Keep a winning route if it is the best so far."""
        self.budget.bounds.offer(string(route, length), moves)
        return 0

    @property
    def route(self):
        return self.budget.bounds.route.decode("ascii") if self.budget.bounds.has_route() else None

    @property
    def cost(self):
        """Of that route."""
        return self.budget.bounds.upper


cdef class SearchInPython(Search):
    """A subclass gives the method `search`, which runs with the GIL and sets `route` and `cost`."""

    route = None
    cost = -1

    def __init__(self, Budget budget not None):
        self.budget = budget

    cdef int run(self) except -1 nogil:
        with gil:
            self.search()
        return 0

    def poll(self, lower, size_t bytes_held):
        """Count an expansion, raise the lower bound, and stop the search if a limit has come."""
        self.budget.count_expansion()
        self.budget.bounds.raise_lower(min(lower, INT64_MAX))
        if bytes_held > self.budget.meter.arena.limit:
            raise MemoryError
        self.budget.poll(bytes_held)


def run_all(list searches):
    """Run searches in turn. The GIL is released once for them all, so that threads scale even on tiny levels."""
    cdef vector[PyObject*] waiting
    cdef size_t index = 0
    for search in searches:
        waiting.push_back(<PyObject*><Search?>search)
    while index < waiting.size():
        try:
            with nogil:
                while index < waiting.size():
                    finish(<Search>waiting[index])
                    index += 1
        except (OutOfTime, MemoryError) as error:
            from keyturn.model.result import Limit  # too slow to import for the sake of a judge's level

            (<Search>searches[index]).stopped_by = Limit.TIME if isinstance(error, OutOfTime) else Limit.MEMORY
            index += 1


cdef int finish(Search search) except -1 nogil:
    search.budget.start_clock()
    try:
        return search.run()
    finally:
        search.budget.meter.arena.clear()
        search.seconds = now() - search.budget.started

"""Binds the Sokoban kernel, which is C++: see solve.hpp."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libcpp cimport bool

from keyturn.solver.search.budget cimport Budget, Search
from keyturn.solver.search.native cimport Bounds, Meter


cdef extern from "sokoban/solve.hpp" namespace "keyturn::sokoban" nogil:
    cdef cppclass Board:
        bool is_suitable
        int stranded_block
        void load(const uint8_t* level, int64_t cells, int width, int start) except +

    cdef cppclass Tuning:
        int64_t turn, visits
        bool wants_thread, proves

    void solve(Meter& meter, const Board& board, Bounds& bounds, const Tuning& tuning) except +


@cython.final
cdef class SokobanBoard:
    """`codes` has a byte for each cell. Only a board that `is_suitable` may be searched."""

    cdef Board board

    def __init__(self, bytes codes not None, int width, int start):
        self.board.load(codes, len(codes), width, start)

    @property
    def is_suitable(self):
        return self.board.is_suitable

    @property
    def stranded_block(self):
        """The cell of a block that can reach no target, or -1."""
        return self.board.stranded_block


@cython.final
cdef class PushSearch(Search):
    """The keyword arguments are for tests: see `Tuning` in solve.hpp."""

    cdef SokobanBoard board
    cdef Tuning tuning

    def __init__(
        self,
        Budget budget not None,
        SokobanBoard board not None,
        *,
        int64_t turn=40_000,
        int64_t visits=4000,
        bint wants_thread=True,
        bint proves=True,
    ):
        self.budget, self.board = budget, board
        self.tuning.turn, self.tuning.visits = turn, visits
        self.tuning.wants_thread, self.tuning.proves = wants_thread, proves

    cdef int run(self) except -1 nogil:
        solve(self.budget.meter, self.board.board, self.budget.bounds, self.tuning)
        return 0

"""What the heuristics for A* from key to key have in common. The search takes the greatest of their estimates."""


@cython.no_gc
cdef class KeyHeuristic:
    """An admissible heuristic, which need not be consistent.

    `prepare` precomputes its tables. `estimate` then gives a lower bound on the moves that are left, from the point of
    each walker and the names held.
    """

    cdef Budget budget
    cdef KeyDistances distances
    cdef bint ready  # it has been prepared, and suits the level

    def __init__(self, KeyDistances distances):
        self.distances = distances
        self.budget = distances.budget

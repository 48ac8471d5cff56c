"""The interface for shortest paths between points while the keys held stay the same."""


cdef extern from "keys/forest.hpp" namespace "keyturn::keys" nogil:
    cdef struct PathInfo:
        int cost, bridged
        uint64_t needs, passes, skirts

cdef struct Interval:
    int first, last

cdef struct DoorBox:  # the smallest rectangle that holds every door
    Interval rows, columns


cdef inline DoorBox no_doors() noexcept nogil:
    return DoorBox(Interval(FAR // 4, 0), Interval(FAR // 4, 0))


cdef inline DoorBox with_door(DoorBox box, int row, int column) noexcept nogil:
    return DoorBox(Interval(min(box.rows.first, row), max(box.rows.last, row)),
                   Interval(min(box.columns.first, column), max(box.columns.last, column)))


cdef inline int distance_via(int one, int other, Interval between) noexcept nogil:
    """The distance between two coordinates, via some coordinate in an interval."""
    return abs(one - other) + 2 * max(between.first - max(one, other), min(one, other) - between.last, 0)


cdef inline int distance_via_door(DoorBox box, int row, int column, int other_row, int other_column) noexcept nogil:
    """No path between two cells that crosses a door is shorter."""
    return distance_via(row, other_row, box.rows) + distance_via(column, other_column, box.columns)


@cython.no_gc
cdef class Pathfinder:
    """`paths` has an entry for every point and the exit. Keys and exits are walked over like floor."""

    cdef Budget budget
    cdef KeyGrid grid
    cdef uint64_t doors  # the names that some door asks for

    def __init__(self, KeyGrid grid):
        self.grid = grid
        self.budget = grid.budget

    cdef int build(self) except -1 nogil:
        raise NotImplementedError

    cdef int mark_reachable(self, uint64_t banned, PathInfo* paths) except -1 nogil:
        """Give a cost below FAR to each point that the walkers can reach, picking up all keys but the banned."""
        raise NotImplementedError

    cdef int find_predecessors(self, uint64_t names, uint64_t* before, PathInfo* scratch) except -1 nogil:
        """Add to `before`, for each point, those of the names without which it cannot be reached."""
        cdef int point
        names &= self.doors
        while names:
            self.mark_reachable(bit(lowest_bit(names)), scratch)
            for point in range(self.grid.exit_point() + 1):
                if scratch[point].cost == FAR:
                    before[point] |= bit(lowest_bit(names))
            names &= names - 1
        return 0

    cdef int find_blocking_doors(self, uint64_t _held, int* _first_door) except -1 nogil:
        """After `mark_reachable`, do as `KeyReachability.blocking_doors` does. Return False if that is no quicker."""
        return False

    cdef int find_paths(self, int source, uint64_t held, PathInfo* paths) except -1 nogil:
        """Find a shortest path from one point to each, through the doors that `held` opens."""
        raise NotImplementedError

    cdef int trace(self, int source, int target, uint64_t held, Array[char]* route) except -1 nogil:
        """Append the steps of such a path."""
        raise NotImplementedError

    cdef void clear_paths(self, PathInfo* paths) noexcept nogil:
        cdef int point
        for point in range(self.grid.exit_point() + 1):
            paths[point] = PathInfo(FAR, 0, 0, 0, 0)

"""The pathfinder for corridors, on the maze contracted to a graph of junctions."""


cdef extern from "keys/maze_paths.hpp" namespace "keyturn::keys" nogil:
    cdef cppclass Edge:
        int target
        int cost() noexcept

    cdef cppclass ContractedMaze:
        int count
        int64_t length
        Array[uint8_t] codes
        Array[Edge] edges
        Array[int] junction_of_point, exits

    cdef struct TreeNode:
        PathInfo from_parent
        uint64_t own, below, needs
        int parent, first_child

    cdef cppclass Forest:
        Array[TreeNode] nodes
        bint is_in_core(int junction) noexcept

    cdef cppclass MazePaths:
        ContractedMaze maze
        Forest forest
        void build(Meter& meter, Array[uint8_t]& cells, int stride, const Array[int]& points, int walkers) except +
        void find_paths(int source, uint64_t held, PathInfo* paths) except +
        void trace(int source, int target, uint64_t held, Array[char]& route) except +

cdef extern from "keys/floods.hpp" namespace "keyturn::keys" nogil:
    void flood_maze(Meter& meter, const ContractedMaze& maze, int walkers, uint64_t banned,
                    Array[uint64_t]& entered) except +
    void flood_past_doors(Meter& meter, const ContractedMaze& maze, Array[uint64_t]& entered, uint64_t held,
                          int* first_door) except +


@cython.final
@cython.no_gc
cdef class JunctionGraph(Pathfinder):
    cdef MazePaths paths
    cdef Array[uint64_t] entered  # for each junction, the floods that reach it
    cdef uint64_t banned  # in those floods

    cdef int build(self) except -1 nogil:
        self.paths.build(self.budget.meter, self.grid.cells, self.grid.stride, self.grid.points, self.grid.walkers)
        return 0

    cdef int mark_reachable(self, uint64_t _banned, PathInfo* paths) except -1 nogil:
        """No name is ever banned here. The last flood gives the answer, and the others serve `find_predecessors`."""
        cdef int point
        self.flood(~bit(MAX_NAMES - 1))
        for point in range(self.grid.exit_point() + 1):
            paths[point].cost = 0 if self.floods_at(point) else FAR
        return 0

    cdef int find_predecessors(self, uint64_t names, uint64_t* before, PathInfo* _scratch) except -1 nogil:
        """These include the keys that lie on every way to a point."""
        cdef int point
        if names & ~self.banned:
            self.flood(names)
        for point in range(self.grid.exit_point() + 1):
            before[point] = names & ~self.floods_at(point)
        self.entered.close()
        return 0

    cdef int find_blocking_doors(self, uint64_t held, int* first_door) except -1 nogil:
        flood_past_doors(self.budget.meter, self.paths.maze, self.entered, held, first_door)
        return True

    cdef int flood(self, uint64_t banned) except -1 nogil:
        self.banned = banned
        flood_maze(self.budget.meter, self.paths.maze, self.grid.walkers, banned, self.entered)
        return 0

    cdef inline uint64_t floods_at(self, int point) noexcept nogil:
        cdef uint64_t floods = 0
        cdef int index
        if point < self.grid.exit_point():
            return self.entered[self.paths.maze.junction_of_point[point]]
        for index in range(self.paths.maze.exits.size):
            floods |= self.entered[self.paths.maze.exits[index]]
        return floods

    cdef int find_paths(self, int source, uint64_t held, PathInfo* paths) except -1 nogil:
        self.paths.find_paths(source, held, paths)
        return 0

    cdef int trace(self, int source, int target, uint64_t held, Array[char]* route) except -1 nogil:
        self.paths.trace(source, target, held, route[0])
        return 0

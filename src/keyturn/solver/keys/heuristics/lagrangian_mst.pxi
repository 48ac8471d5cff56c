"""The heuristic for many names: the bound of search/lagrangian_tour.hpp, with the names as its stops.

Each walker must fetch the names that no other can, so the walkers' bounds add up. Where they share names, the bound is
at least the minimum spanning forest of all the required names.
"""

cdef int64_t UNITS_PER_MOVE = 64  # multipliers are integers in these units, so that every platform agrees


cdef extern from "search/lagrangian_tour.hpp" namespace "keyturn" nogil:
    cdef cppclass LagrangianTour:
        Array[int] first_legs
        int64_t between[64][64]
        int64_t last_legs[64]
        uint64_t earlier[64]
        void open(Meter* meter, int sources, int stops, int64_t units_per_move) except +
        void tune_symmetric(int source, uint64_t stops) except +
        int64_t estimate(int source, uint64_t stops) except +
        int64_t forest(const int* sources, int source_count, uint64_t stops) except +


@cython.final
@cython.no_gc
cdef class LagrangianMstHeuristic(KeyHeuristic):
    cdef LagrangianTour tour
    cdef bint has_shared_names

    cdef int prepare(self) except -1 nogil:
        cdef uint64_t owned = 0
        cdef int walker
        self.measure_names()
        for walker in range(self.distances.grid.walkers):
            owned |= self.distances.exclusive[walker]
            if self.distances.exclusive[walker]:
                self.tour.tune_symmetric(walker, self.distances.exclusive[walker])
        self.has_shared_names = owned != self.distances.required
        return 0

    cdef int measure_names(self) except -1 nogil:
        """The distance to a name, or from it, is that of its nearest key."""
        cdef int names = count_bits(self.distances.grid.names), point, other, name
        cdef int* near
        self.tour.open(&self.budget.meter, self.distances.exit, names, UNITS_PER_MOVE)
        self.tour.first_legs.fill(FAR)
        for name in range(names):
            self.tour.earlier[name], self.tour.last_legs[name] = self.distances.before_name[name], FAR * UNITS_PER_MOVE
            for other in range(names):
                self.tour.between[name][other] = FAR * UNITS_PER_MOVE
        for point in range(self.distances.exit):
            near = self.tour.first_legs.data + point * names
            for other in range(self.distances.exit):
                if self.distances.keys[other]:
                    name = lowest_bit(self.distances.keys[other])
                    near[name] = min(near[name], self.distances.relaxed_from(point)[other].cost)
            if self.distances.keys[point]:
                name = lowest_bit(self.distances.keys[point])
                self.tour.last_legs[name] = min(self.tour.last_legs[name], self.last_leg(point))
                for other in range(names):
                    self.tour.between[name][other] = min(self.tour.between[name][other], near[other] * UNITS_PER_MOVE)
            self.budget.spend(self.distances.exit // 16)
        return 0

    cdef inline int64_t last_leg(self, int point) noexcept nogil:
        return self.distances.to_end(point) * UNITS_PER_MOVE

    cdef int64_t estimate(self, const int* points, uint64_t held) except -1 nogil:
        cdef int walkers = self.distances.grid.walkers, walker
        cdef int64_t total = 0
        cdef uint64_t left
        for walker in range(walkers):
            left = self.distances.exclusive[walker] & ~held
            total += self.tour.estimate(points[walker], left) if left else self.last_leg(points[walker])
        if self.has_shared_names:
            total = max(total, self.tour.forest(points, walkers, self.distances.required & ~held))
        return (total + UNITS_PER_MOVE - 1) // UNITS_PER_MOVE

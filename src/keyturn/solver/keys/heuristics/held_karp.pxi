"""The heuristic for a few names: their shortest tour, by the dynamic programme of Held and Karp.

Admissible: a route picks up every required name, in an order that the precedences allow, and then ends. Leaving out
some of the names, and opening all doors, only makes that shorter. The table covers as many names as the effort allows,
like a pattern database, and is filled on demand, a row for each set of names left.
It serves one walker only.
"""

cdef int MAX_TOUR_NAMES = 18  # each name doubles the rows


cdef struct TourKey:  # a key of a chosen name; sets of names are renumbered to the chosen ones
    int point
    int name
    int before


@cython.final
@cython.no_gc
cdef class HeldKarpHeuristic(KeyHeuristic):
    cdef uint64_t chosen
    cdef Array[TourKey] tour_keys
    cdef int width  # of a row: an entry for each point
    cdef Array[int] distances_to  # a row for each tour key
    cdef Array[int] row_numbers  # for each set of names left; 0 until its row is computed
    cdef Array[int] lengths  # the rows, of which row 0 is for no names left
    cdef Array[FirstLeg] legs  # a stack, for the rows that are being computed

    cdef int prepare(self, int64_t effort) except -1 nogil:
        """Choose as many names as about `effort` steps allow, and return whether those are all the required ones."""
        cdef int64_t points = self.distances.exit
        cdef int count = 0, point, before
        if self.distances.grid.walkers > 1:
            return False
        while count < MAX_TOUR_NAMES and (points * points << count + 1) <= effort and self.fits(points << count + 1):
            count += 1
        self.choose(count)
        self.width = (points + ROW_STEP - 1) // ROW_STEP * ROW_STEP
        self.tour_keys.open(&self.budget.meter.arena)
        self.distances_to.open(&self.budget.meter.arena)
        self.lengths.open(&self.budget.meter.arena)
        self.legs.open(&self.budget.meter.arena)
        self.row_numbers.open(&self.budget.meter.arena, 1 << count_bits(self.chosen))
        for point in range(points):
            if self.distances.keys[point] & self.chosen:
                before = self.renumber(self.distances.before[point])
                self.tour_keys.push(TourKey(point, self.renumber(self.distances.keys[point]), before))
                self.measure_to(point, self.distances_to.extend(self.width))
        self.measure_to(-1 if self.distances.grid.wants_all else points, self.lengths.extend(self.width))
        self.ready = True
        return self.chosen == self.distances.required

    cdef void measure_to(self, int target, int* row) noexcept nogil:
        """With no target, the distances are 0."""
        cdef int point
        for point in range(self.width):
            row[point] = 0
            if target >= 0 and point < self.distances.exit:
                row[point] = self.distances.relaxed_from(point)[target].cost

    cdef bint fits(self, size_t entries) noexcept nogil:
        """Whether a table takes under a quarter of the memory, which leaves the rest to the search."""
        return entries * sizeof(int) < self.budget.meter.arena.limit // 4

    cdef void choose(self, int count) noexcept nogil:
        """Farthest-point selection: the required names that lie furthest from the start and from each other."""
        cdef uint64_t rest
        cdef int gap, widest, best = 0
        self.chosen = self.distances.required if count_bits(self.distances.required) <= count else 0
        while self.chosen != self.distances.required and count_bits(self.chosen) < count:
            rest, widest = self.distances.required & ~self.chosen, -1
            while rest:
                gap = self.gap_to_chosen(bit(lowest_bit(rest)))
                if gap > widest:
                    widest, best = gap, lowest_bit(rest)
                rest &= rest - 1
            self.chosen |= bit(best)

    cdef int gap_to_chosen(self, uint64_t name) noexcept nogil:
        cdef int gap = FAR, point, other
        for point in range(self.distances.exit):
            if self.distances.keys[point] == name:
                for other in range(self.distances.exit):
                    if other == 0 or self.distances.keys[other] & self.chosen:
                        gap = min(gap, self.distances.relaxed_from(point)[other].cost)
        return gap

    cdef inline int renumber(self, uint64_t names) noexcept nogil:
        return extract_bits(names, self.chosen)

    cdef int64_t estimate(self, const int* points, uint64_t held) except -1 nogil:
        return self.tour(points[0], self.renumber(~held))

    cdef inline int tour(self, int point, int left) except -1 nogil:
        if left and not self.row_numbers[left]:
            self.compute_row(left)
        return self.lengths[<int64_t>self.row_numbers[left] * self.width + point]

    cdef int compute_row(self, int left) except -1 nogil:
        cdef int first = self.legs.size, index, rest
        cdef TourKey key
        for index in range(self.tour_keys.size):
            key = self.tour_keys[index]
            if key.name & left and not key.before & left:
                rest = self.tour(key.point, left ^ key.name)
                self.legs.push(FirstLeg(&self.distances_to[<int64_t>index * self.width], rest))
        self.row_numbers[left] = self.lengths.size // self.width
        cdef int* row = self.lengths.extend(self.width)
        min_plus(self.budget.meter, self.legs.data + first, self.legs.size - first, FAR, row, self.width)
        self.legs.size = first
        return self.budget.spend(1 + self.tour_keys.size * self.width // 256)

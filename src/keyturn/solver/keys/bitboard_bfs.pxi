"""The pathfinder for open floor: breadth-first search on bitboards, 64 cells to a machine word.

A shortest path from the source is as long as the Manhattan distance, plus 2 for each step that it takes back towards
the source. So the layers go by the number of steps back, and not by distance, as in Hadlock's minimum-detour router:

    0 0 0 0 0 0      Layer 0 is all that is reached by only moving away from S. One addition fills it along
    S 0 0 # 1 1      a word, so open floor of any size takes a handful of layers where plain breadth-first
    0 0 0 0 0 0      search takes one for each move.
"""

cdef uint64_t ALL = ~<uint64_t>0
cdef uint64_t ONES = 0x0101010101010101ULL


cdef struct BitboardWord:  # 64 cells of a row
    uint64_t passable  # through the doors that are open now
    uint64_t targets  # points and exits
    uint64_t unseen
    uint64_t odd  # reached in an odd layer
    uint64_t seeds[2]  # to be visited in an even or an odd layer
    int row
    int first_column

cdef struct DoorMask:  # the doors of one name in one word
    int word
    int next  # of the same name, or -1
    uint64_t cells


cdef inline uint64_t fill_up(uint64_t seeds, uint64_t free) noexcept nogil:
    """Seeds and the free bits in a run above them: the carry of an addition runs exactly there."""
    return seeds | ((free + seeds) ^ free) & free


cdef inline uint64_t fill_down(uint64_t seeds, uint64_t free) noexcept nogil:
    cdef int doubling
    for doubling in range(6):
        seeds |= free & seeds >> (1 << doubling)
        free &= free >> (1 << doubling)
    return seeds


cdef inline uint64_t nonzero_bytes(uint64_t eight) noexcept nogil:
    """A bit for each of eight bytes."""
    return ((eight | (eight & 0x7F * ONES) + 0x7F * ONES) >> 7 & ONES) * 0x0102040810204080ULL >> 56


@cython.final
@cython.no_gc
cdef class BitboardBfs(Pathfinder):
    cdef int row_words  # words in a row
    cdef Array[BitboardWord] words
    cdef Array[DoorMask] door_masks
    cdef int last_doors[MAX_NAMES]
    cdef DoorBox door_box
    cdef uint64_t opened
    cdef Array[int] queues[2]  # words that have seeds
    cdef int origin_row, origin_column, layer, nearest_exit
    cdef PathInfo* found
    cdef PathInfo* goal  # the search ends once this is found
    cdef Array[PathInfo] scratch

    cdef int build(self) except -1 nogil:
        cdef int index, cell
        self.row_words = (self.grid.stride + 63) // 64
        self.words.open(&self.budget.meter.arena, (self.grid.height + 2) * self.row_words)
        self.door_masks.open(&self.budget.meter.arena)
        self.queues[0].open(&self.budget.meter.arena)
        self.queues[1].open(&self.budget.meter.arena)
        self.scratch.open(&self.budget.meter.arena, self.grid.exit_point() + 1)
        self.door_box = no_doors()
        for index in range(MAX_NAMES):
            self.last_doors[index] = -1
        for index in range(self.words.size):
            self.pack(index)
            self.budget.spend(4)
        for cell in self.grid.starts:
            self.words[self.word_of(cell)].targets |= self.bit_of(cell)
        return 0

    cdef int pack(self, int index) except -1 nogil:
        cdef BitboardWord* word = &self.words[index]
        word.row, word.first_column = index // self.row_words, index % self.row_words * 64
        cdef const uint8_t* cells = &self.grid.cells[word.row * self.grid.stride + word.first_column]
        cdef int count = min(64, self.grid.stride - word.first_column), offset
        cdef uint64_t eight, special = 0
        for offset in range(0, count, 8):
            eight = read_eight(cells + offset)
            word.passable |= nonzero_bytes(eight) << offset
            special |= nonzero_bytes(eight & ~(FLOOR * ONES)) << offset
        word.passable &= ALL >> (64 - count)
        special &= word.passable
        while special:
            offset = lowest_bit(special)
            special &= special - 1
            if cells[offset] & DOOR:
                word.passable ^= bit(offset)
                self.add_door(name_of(cells[offset]), index, bit(offset))
            else:
                word.targets |= bit(offset)
        return 0

    cdef int add_door(self, int name, int word, uint64_t cell) except -1 nogil:
        cdef int last = self.last_doors[name]
        cdef int row = self.words[word].row, column = self.words[word].first_column + lowest_bit(cell)
        self.doors |= bit(name)
        self.door_box = with_door(self.door_box, row, column)
        if last >= 0 and self.door_masks[last].word == word:
            self.door_masks[last].cells |= cell
        else:
            self.last_doors[name] = self.door_masks.size
            self.door_masks.push(DoorMask(word, last, cell))
        return 0

    cdef inline int word_of(self, int cell) noexcept nogil:
        return cell // self.grid.stride * self.row_words + cell % self.grid.stride // 64

    cdef inline uint64_t bit_of(self, int cell) noexcept nogil:
        return bit(cell % self.grid.stride % 64)

    cdef int mark_reachable(self, uint64_t banned, PathInfo* paths) except -1 nogil:
        cdef uint64_t gained
        cdef int cell, point
        self.begin(0, 0, paths)
        for cell in self.grid.starts:
            self.enqueue(self.word_of(cell), self.bit_of(cell), 0)
        while True:
            while self.expand_layer():
                pass
            gained = 0
            for point in range(self.grid.exit_point()):
                if paths[point].cost < FAR:
                    gained |= self.grid.key_at(point)
            gained &= self.doors & ~banned & ~self.opened
            if not gained:
                return 0
            self.layer = 0  # costs mean nothing here, and must only stay below FAR
            self.open_and_resume(gained)

    cdef int open_and_resume(self, uint64_t names) except -1 nogil:
        """Open more doors during a search, and resume from those that it has reached."""
        cdef DoorMask doors
        cdef uint64_t beside
        cdef int entry
        self.opened |= names
        while names:
            entry = self.last_doors[lowest_bit(names)]
            names &= names - 1
            while entry >= 0:
                doors = self.door_masks[entry]
                self.words[doors.word].passable |= doors.cells
                self.words[doors.word].unseen |= doors.cells
                beside = (self.seen(doors.word - self.row_words) | self.seen(doors.word + self.row_words)
                          | self.seen(doors.word) << 1 | self.seen(doors.word - 1) >> 63
                          | self.seen(doors.word) >> 1 | self.seen(doors.word + 1) << 63)
                self.enqueue(doors.word, doors.cells & beside, 0)
                self.budget.spend(1)
                entry = doors.next
        return 0

    cdef inline uint64_t seen(self, int word) noexcept nogil:
        return self.words[word].passable & ~self.words[word].unseen

    cdef int find_paths(self, int source, uint64_t held, PathInfo* paths) except -1 nogil:
        self.begin(source, held, paths)
        while self.expand_layer():
            pass
        return 0

    cdef int trace(self, int source, int target, uint64_t held, Array[char]* route) except -1 nogil:
        self.begin(source, held, self.scratch.data)
        if target != self.grid.exit_point():  # of several exits, a later one may be nearer
            self.goal = &self.found[target]
        while self.expand_layer():
            pass
        cdef int cell = self.nearest_exit if target == self.grid.exit_point() else self.grid.points[target]
        cdef int row = cell // self.grid.stride, column = cell % self.grid.stride, step
        cdef char* steps = route.extend(self.found[target].cost)
        for step in range(self.found[target].cost - 1, -1, -1):
            steps[step] = letter_of(self.step_back(&row, &column))
            self.budget.spend(1)
        return 0

    cdef int step_back(self, int* row, int* column) noexcept nogil:
        """Move one cell along a shortest path to the source, and return the direction that leads forward again.

        Neighbours differ in distance by exactly 1. So a neighbour comes before this cell if it is nearer to the source
        and in the same layer, or further and in the layer before; and a layer's parity tells which.
        """
        cdef bint odd = self.words[row[0] * self.row_words + column[0] // 64].odd >> column[0] % 64 & 1, further
        cdef int direction, next_row = 0, next_column = 0, word
        for direction in range(4):
            next_row = row[0] + (direction == DOWN) - (direction == UP)
            next_column = column[0] + (direction == RIGHT) - (direction == LEFT)
            word = next_row * self.row_words + next_column // 64
            further = self.manhattan(next_row, next_column) > self.manhattan(row[0], column[0])
            if self.seen(word) & bit(next_column % 64):
                if (self.words[word].odd >> next_column % 64 & 1 != <uint64_t>odd) == further:
                    break
        row[0], column[0] = next_row, next_column
        return direction ^ 1

    cdef inline int manhattan(self, int row, int column) noexcept nogil:
        return abs(row - self.origin_row) + abs(column - self.origin_column)

    cdef int begin(self, int source, uint64_t held, PathInfo* paths) except -1 nogil:
        cdef int cell = self.grid.points[source], index
        cdef BitboardWord* word
        self.set_doors(held & self.doors)
        for index in range(self.words.size):
            word = &self.words[index]
            word.unseen, word.odd, word.seeds[0], word.seeds[1] = word.passable, 0, 0, 0
        self.budget.spend(1 + self.words.size // 8)
        self.queues[0].clear()
        self.queues[1].clear()
        self.clear_paths(paths)
        self.found, self.layer = paths, 0
        self.goal = NULL
        self.origin_row, self.origin_column = cell // self.grid.stride, cell % self.grid.stride
        return self.enqueue(self.word_of(cell), self.bit_of(cell), 0)

    cdef void set_doors(self, uint64_t opened) noexcept nogil:
        cdef uint64_t changed = opened ^ self.opened
        cdef int entry
        self.opened = opened
        while changed:
            entry = self.last_doors[lowest_bit(changed)]
            changed &= changed - 1
            while entry >= 0:
                self.words[self.door_masks[entry].word].passable ^= self.door_masks[entry].cells
                entry = self.door_masks[entry].next

    cdef inline int enqueue(self, int index, uint64_t cells, bint step_back) except -1 nogil:
        """Queue cells for this layer or, after a step back, for the next."""
        cdef BitboardWord* word = &self.words[index]
        cdef int parity = (self.layer + step_back) & 1
        cells &= word.unseen
        if cells:
            if not word.seeds[parity]:
                self.queues[parity].push(index)
            word.seeds[parity] |= cells
        return 0

    cdef int expand_layer(self) except -1 nogil:
        """Expand one layer, and return whether there is another."""
        cdef Array[int]* queue = &self.queues[self.layer & 1]
        cdef int done = 0
        while done < queue.size:
            self.visit(queue[0][done])
            self.budget.spend(1)
            done += 1
            if self.goal and self.goal.cost < FAR:
                return False
        queue.clear()
        self.layer += 1
        return self.queues[self.layer & 1].size > 0

    cdef inline int visit(self, int index) except -1 nogil:
        cdef BitboardWord* word = &self.words[index]
        cdef uint64_t cells = word.seeds[self.layer & 1] & word.unseen
        cdef int origin = self.origin_column - word.first_column  # the source's column, counted from this word's first
        word.seeds[self.layer & 1] = 0
        if not cells:
            return 0
        if origin < 0:
            cells = fill_up(cells, word.unseen)
        elif origin >= 64:
            cells = fill_down(cells, word.unseen)
        else:
            cells = fill_up(cells & ALL << origin, word.unseen) | fill_down(cells & ALL >> 63 - origin, word.unseen)
        word.unseen ^= cells
        if self.layer & 1:
            word.odd |= cells
        if cells & word.targets:
            self.record_paths(word, cells & word.targets)
        self.enqueue(index + self.row_words, cells, word.row < self.origin_row)
        self.enqueue(index - self.row_words, cells, word.row > self.origin_row)
        self.enqueue(index, cells << 1 | cells >> 1, True)
        if cells >> 63:
            self.enqueue(index + 1, 1, origin >= 64)
        if cells & 1:
            self.enqueue(index - 1, bit(63), origin < 0)
        return 0

    cdef void record_paths(self, BitboardWord* word, uint64_t cells) noexcept nogil:
        """Record the paths to targets that the search has just reached."""
        cdef int column, cell, cost, point, via_door
        while cells:
            column = word.first_column + lowest_bit(cells)
            cells &= cells - 1
            cell = word.row * self.grid.stride + column
            cost = self.manhattan(word.row, column) + 2 * self.layer
            if self.grid.cells[cell] == FLOOR:
                point = 0
                while self.grid.starts[point] != cell:
                    point += 1
            elif self.grid.cells[cell] != EXIT:
                point = self.grid.point_at(cell)
            elif cost < self.found[self.grid.exit_point()].cost:
                point, self.nearest_exit = self.grid.exit_point(), cell
            else:
                continue
            via_door = distance_via_door(self.door_box, self.origin_row, self.origin_column, word.row, column)
            self.found[point] = PathInfo(cost, 0, self.opened if via_door <= cost else 0, 0, 0)

"""A short run of IDA* over the concrete states, for small grids.

Most of those are solved in some dozens of expansions, where A* would spend most of its time on its open and closed
lists. This search has neither. It only remembers some of the states from which it has failed.
"""

cdef enum:
    MAX_MOVES = 255  # a byte of a `failures` entry holds them
    FAILURE_BITS = 8


cdef struct IdaStar:
    const uint8_t* cells
    const int* step_estimates
    const int* press_estimates
    int stride
    int expansions_left
    uint64_t failures[1 << FAILURE_BITS]  # by hash: a state, above the moves that were not enough from it
    char route[MAX_MOVES]  # it ends at the array's end


cdef bint reaches_exit(IdaStar* search, int row, int column, uint32_t rows, uint32_t columns, int moves) noexcept nogil:
    """Whether so many moves are enough, given that fewer are not. `rows` and `columns` have the turned lines."""
    cdef int cell = row * search.stride + column
    if search.cells[cell] & EXIT:
        return True
    cdef uint64_t state = (<uint64_t>cell << SMALL_SIDE + 1 | rows) << SMALL_SIDE + 1 | columns
    cdef uint64_t* failure = &search.failures[state * 0x9E3779B97F4A7C15ULL >> 64 - FAILURE_BITS]
    if search.expansions_left == 0 or failure[0] >> 8 == state and moves <= <uint8_t>failure[0]:
        return False
    failure[0] = state << 8 | moves  # at once, as no shortest route comes back to a state
    search.expansions_left -= 1
    cdef int axes = open_axes(search.cells[cell], (rows >> row ^ columns >> column) & 1)
    return (axes & VERTICAL and steps_to_exit(search, row, column, rows, columns, moves, DOWN)
            or axes & HORIZONTAL and steps_to_exit(search, row, column, rows, columns, moves, RIGHT)
            or axes & VERTICAL and steps_to_exit(search, row, column, rows, columns, moves, UP)
            or axes & HORIZONTAL and steps_to_exit(search, row, column, rows, columns, moves, LEFT))


cdef inline bint steps_to_exit(IdaStar* search, int row, int column, uint32_t rows, uint32_t columns, int moves,
                               int direction) noexcept nogil:
    """The same, by a first step in one direction, after one press or none."""
    cdef int next_row = row + (direction == DOWN) - (direction == UP)
    cdef int next_column = column + (direction == RIGHT) - (direction == LEFT)
    cdef int cell = next_row * search.stride + next_column, press, local
    cdef const int* estimates
    cdef bint is_turned_ahead
    for press in range(2):
        rows ^= press << row
        columns ^= press << column
        local = local_state(cell, rows >> next_row & 1, columns >> next_column & 1)
        is_turned_ahead = rows >> next_row > 1 or columns >> next_column > 1
        estimates = search.step_estimates if is_turned_ahead else search.press_estimates
        if (estimates[local] < moves - press and open_axes(search.cells[cell], turned_in(local)) & axis_of(direction)
                and reaches_exit(search, next_row, next_column, rows, columns, moves - press - 1)):
            search.route[MAX_MOVES - moves] = b"T"
            search.route[MAX_MOVES - moves + press] = letter_of(direction)
            return True
    return False


cdef int run_ida_star(Search owner, RoomGrid grid, const int* step_estimates, int expansions) except -1 nogil:
    """Offer a shortest route, or raise the lower bound as far as the expansions allow. The grid must be small."""
    cdef Array[int] press_estimates
    cdef IdaStar search
    compute_press_heuristic(grid, step_estimates, &press_estimates)
    search.cells, search.stride, search.expansions_left = grid.cells.data, grid.stride, expansions
    search.step_estimates, search.press_estimates = step_estimates, press_estimates.data
    memset(search.failures, 0, sizeof(search.failures))
    cdef int moves = press_estimates[local_state(grid.start, 0, 0)]
    while moves <= MAX_MOVES and search.expansions_left:
        grid.budget.bounds.raise_lower(moves)
        if reaches_exit(&search, grid.start // grid.stride, grid.start % grid.stride, 0, 0, moves):
            owner.offer(search.route + MAX_MOVES - moves, moves, moves)
            break
        moves += 1
    grid.budget.meter.expansions += expansions - search.expansions_left
    return grid.budget.spend((expansions - search.expansions_left) // 4)

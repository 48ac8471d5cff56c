"""The first lower bound for each place: its steps to an exit, as if turning were free."""

from keyturn.solver.native cimport FAR
from keyturn.solver.rooms.board cimport BOTH, EXIT, axis_of, open_axes


cdef int count_steps_to_go(Board board, Array[int]* estimates) except -1 nogil:
    """Breadth-first from the exits over (room, axis). Steps can be undone, so it may go forwards."""
    cdef Array[int] current, following  # 4 * cell + the axes on which it can be left
    cdef int cell, index, steps = 0
    current.open(&board.budget.arena)
    following.open(&board.budget.arena)
    estimates.open(&board.budget.arena, 4 * board.rooms.size)
    for cell in range(board.rooms.size):
        for index in range(4):
            estimates[0][4 * cell + index] = 0 if board.rooms[cell] & EXIT else FAR
        if board.rooms[cell] & EXIT and board.rooms[cell] & BOTH:
            following.push(4 * cell + BOTH)
        if cell % 16 == 0:
            board.budget.spend(1)
    while following.size:
        current.swap(following)
        following.clear()
        steps += 1
        for index in range(current.size):
            leave(board, current[index] >> 2, current[index] & BOTH, steps, estimates.data, &following)
        board.budget.spend(1 + current.size // 2)
    current.close()
    following.close()
    return 0


cdef inline int leave(Board board, int cell, int axes, int steps, int* estimates, Array[int]* queue) except -1 nogil:
    cdef int direction, beside, turned, axis
    for direction in range(4):
        beside, axis = cell + board.steps[direction], axis_of(direction)
        if not axes & axis:
            continue
        for turned in range(2):
            if open_axes(board.rooms[beside], turned) & axis and estimates[place_of(beside, 0, turned)] == FAR:
                estimates[place_of(beside, 0, turned)] = estimates[place_of(beside, 1, 1 - turned)] = steps
                if turned or board.rooms[beside] & BOTH != BOTH:  # a room that is open both ways is queued once
                    queue.push(4 * beside + open_axes(board.rooms[beside], turned))
    return 0
